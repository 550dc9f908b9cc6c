#include "reporters/manual/manual_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "linter/text/plain_text.h"
#include "linter/text/printable.h"

namespace onnxlint::reporters {
namespace {

// fmt's debug form quotes strings and brackets lists as TOML does.
std::string as_toml(const OptionValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("{:?}", *text);
  if (const auto* real = std::get_if<double>(&value)) {
    const std::string text = fmt::to_string(*real);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  return std::visit([](const auto& other) { return fmt::format("{}", other); }, value);
}

std::string option_list(const Rule& rule) {
  if (rule.options.empty()) return "";
  const std::string_view marks = rule.id.find_first_of("/.") == std::string_view::npos ? "" : "\"";
  std::string text = fmt::format("Set these under `[rules.{0}{1}{0}]`; the defaults are shown.", marks, rule.id);
  for (const OptionSpec* option : rule.options) {
    text += fmt::format("\n- `{} = {}`{}{}", option->name, as_toml(option->default_value),
                        option->help.empty() ? "" : ": ", option->help);
  }
  return text;
}

}  // namespace

std::vector<ManualSection> manual_sections(const Rule& rule) {
  std::vector<ManualSection> sections{
      {"Why it matters", std::string(rule.manual.why)},
      {"What to do", std::string(rule.manual.remedy)},
      {"Fix", std::string(rule.manual.fix)},
      {"Not reported", std::string(rule.manual.quiet)},
      {"Example", manual_example(rule), /*is_code=*/true},
      {"Options", option_list(rule)},
  };
  std::erase_if(sections, [](const ManualSection& section) { return section.text.empty(); });
  return sections;
}

std::string manual_facts(const Rule& rule) {
  const std::string origin = rule.plugin.empty() ? "" : fmt::format(" From plugin `{}`.", printable(rule.plugin));
  return fmt::format("Category `{}`; severity `{}`; {} by default.{}", rule.category, rule.severity,
                     rule.is_default() ? "on" : "off", origin);
}

std::string manual_example(const Rule& rule) {
  const std::vector<std::string_view> lines = lines_of(rule.manual.example);
  std::size_t indent = std::string_view::npos;
  for (const std::string_view line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::string text;
  for (const std::string_view line : lines) {
    if (!text.empty()) text += '\n';
    text += line.substr(std::min(indent, line.size()));
  }
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

std::string spaced_paragraphs(std::string_view text) {
  std::string out;
  bool in_list = false;
  for (const std::string_view line : lines_of(text)) {
    if (line.empty()) continue;
    const bool is_item = line.starts_with("- ");
    out += fmt::format("{}{}\n", in_list && is_item ? "" : "\n", line);
    in_list = is_item;
  }
  return out;
}

std::vector<std::vector<const Rule*>> by_category(std::span<const Rule* const> rules) {
  std::vector<std::vector<const Rule*>> groups(category_count);
  for (const Rule* rule : rules) groups.at(static_cast<std::size_t>(rule->category)).push_back(rule);
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

}  // namespace onnxlint::reporters
