#include <nlohmann/json.hpp>

#include "reporters/manual/manual.h"
#include "reporters/manual/manual_page.h"

namespace onnxlint::reporters {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const OptionSpec& option) {
  return {{"name", option.name},
          {"default", std::visit([](const auto& value) { return Json(value); }, option.default_value)},
          {"help", option.help}};
}

Json describe(const Rule& rule) {
  Json entry{{"id", rule.id},
             {"category", in_words(rule.category)},
             {"severity", in_words(rule.severity)},
             {"default", rule.is_default()},
             {"stability", in_words(rule.stability)},
             {"summary", rule.manual.summary},
             {"why", rule.manual.why},
             {"remedy", rule.manual.remedy}};
  entry["fixable"] = !rule.manual.fix.empty();
  if (!rule.manual.fix.empty()) entry["fix"] = rule.manual.fix;
  if (!rule.manual.quiet.empty()) entry["quiet"] = rule.manual.quiet;
  if (!rule.manual.example.empty()) entry["example"] = manual_example(rule);
  entry["options"] = Json::array();
  for (const OptionSpec* option : rule.options) entry["options"].push_back(describe(*option));
  return entry;
}

}  // namespace

std::string rule_json(std::span<const Rule* const> rules) {
  Json entries = Json::array();
  for (const Rule* rule : rules) entries.push_back(describe(*rule));
  return entries.dump(2) + '\n';
}

}  // namespace onnxlint::reporters
