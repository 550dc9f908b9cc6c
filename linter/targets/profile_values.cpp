#include "linter/targets/profile_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/ops/runtime_operators.h"
#include "linter/ops/schema.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::targets {
namespace {

// The second is empty for an open range.
std::pair<std::string_view, std::string_view> ends_of(std::string_view text) {
  if (text.ends_with('+')) return {text.substr(0, text.size() - 1), {}};
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos || dash + 1 == text.size()) return {text, text};
  return {text.substr(0, dash), text.substr(dash + 1)};
}

std::pair<std::string_view, std::string_view> domain_and_type(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return {{}, name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

}  // namespace

Range parse_range(std::string_view text) {
  const auto number = [&](std::string_view digits) {
    const auto value = number_in<std::int64_t>(digits);
    if (!value || value < 0) throw UserError(fmt::format("{} is no range; write `7`, `7-12` or `13+`", quote(text)));
    return *value;
  };
  const auto [first, last] = ends_of(text);
  const Range range{number(first), last.empty() ? Range::open : number(last)};
  if (range.first > range.last) throw UserError(fmt::format("the range {} ends before it starts", quote(text)));
  return range;
}

Releases parse_releases(std::string_view text, std::span<const std::string> known) {
  if (known.empty()) throw UserError("the profile lists no `releases` at its top");
  const std::vector<std::string_view> names(known.begin(), known.end());
  Releases releases = 0;
  for (const std::string_view word : words_of(text)) {
    const bool is_name = std::ranges::find(names, word) != names.end();  // As `2.0-beta`.
    const auto [from, to] = is_name ? std::pair(word, word) : ends_of(word);
    const std::size_t first = parse_choice(from, names, "release");
    const std::size_t last = to.empty() ? names.size() - 1 : parse_choice(to, names, "release");
    if (first > last) throw UserError(fmt::format("the range {} ends before it starts", quote(word)));
    for (std::size_t release = first; release <= last; ++release) releases |= Releases{1} << release;
  }
  if (releases == 0) throw UserError("name a release");
  return releases;
}

std::size_t parse_choice(std::string_view name, std::span<const std::string_view> choices, std::string_view kind) {
  return static_cast<std::size_t>(&find_named(kind, name, choices) - choices.data());
}

std::string parse_operator(std::string_view name, bool is_checked) {
  const auto [domain, type] = domain_and_type(name);
  if (type.empty()) throw UserError(fmt::format("{} names no operator", quote(name)));
  if (domain == "ai.onnx") return std::string(type);
  if (!is_checked || !domain.empty() || find_runtime_operator("", type)) return std::string(name);
  const std::optional<std::string_view> home = standard_domain_of(type);
  if (home && home->empty()) return std::string(type);
  if (home) throw UserError(fmt::format("{} needs its domain: write `\"{}.{}\"`", quote(type), *home, type));
  const UserError slip = unknown_name("operator", type, operator_names(""), "ONNX has none like it.");
  throw UserError(fmt::format("{} If it is your own, write `\"ai.onnx.{}\"`", slip.what(), type));
}

void check_attributes(const Condition& condition, std::span<const std::string> operators) {
  std::vector<std::string_view> known;
  for (const std::string& name : operators) {
    const auto [domain, type] = domain_and_type(name);
    const std::vector<const Schema*> history = schema_history(domain, type);
    if (history.empty()) return;
    for (const Schema* schema : history) {
      for (const AttributeSpec& attribute : schema->attributes) known.push_back(attribute.name);
    }
  }
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
  for (const std::string& name : condition.attributes) {
    if (std::ranges::binary_search(known, std::string_view(name))) continue;
    throw unknown_name("attribute", name, known, known.empty() ? "the operator has none" : "");
  }
}

}  // namespace onnxlint::targets
