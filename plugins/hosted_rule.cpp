#include "plugins/hosted_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "linter/engine/context.h"
#include "linter/model/wording.h"
#include "linter/ops/schema.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"
#include "plugins/operator_pattern.h"

namespace onnxlint::plugins {
namespace {

// A worker's last words must hold it.
constexpr std::size_t longest_id = 80;

bool is_word(std::string_view text) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_";
  return !text.empty() && !text.starts_with('-') && text.find_first_not_of(allowed) == std::string_view::npos;
}

// `separator` stands for each line break.
std::string_view make_printable(std::string& text, char separator) {
  std::string result;
  for (const std::string_view line : lines_of(text)) {
    if (!result.empty()) result += separator;
    result += printable(line);
  }
  return text = std::move(result);
}

bool is_out_of_range(const OptionValue& value) {
  if (const auto* const integer = std::get_if<std::int64_t>(&value)) return *integer < 0;
  const auto* const real = std::get_if<double>(&value);
  return real && !std::isfinite(*real);
}

}  // namespace

HostedRule::HostedRule(RuleDescription description, std::string_view plugin_name)
    : Rule{.category = description.category,
           .severity = description.severity,
           .on_by_default = description.on_by_default,
           .stability = description.stability,
           .reads_weights = description.reads_weights,
           .plugin = plugin_name},
      text_(std::move(description)) {
  id = text_.id;
  manual = {.summary = make_printable(text_.summary, ' '),
            .why = make_printable(text_.why, '\n'),
            .remedy = make_printable(text_.remedy, '\n'),
            .fix = make_printable(text_.fix, '\n'),
            .quiet = make_printable(text_.quiet, '\n'),
            .example = make_printable(text_.example, '\n')};
  operators.assign(text_.operators.begin(), text_.operators.end());
  for (OptionDescription& option : text_.options) {
    option_specs_.push_back({option.name, option.default_value, make_printable(option.help, ' ')});
  }
  for (const OptionSpec& spec : option_specs_) options.push_back(&spec);
  try {
    if (!text_.pattern.empty()) pattern.emplace(text_.pattern);
  } catch (const UserError& error) {
    throw UserError(fmt::format("the pattern of {}: {}", quote(id), error.what()));
  }
}

const OptionValue& value_of(const OptionSpec& option, const Context& context) {
  const auto plugins_first = std::views::reverse(context.settings().rules);
  const RuleSettings& own = *std::ranges::find(plugins_first, &context.rule(), &RuleSettings::rule);
  const auto configured = own.options.find(&option);
  return configured == own.options.end() ? option.default_value : configured->second;
}

void check_vendor_name(std::string_view kind, std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos || !is_word(name.substr(0, slash)) || !is_word(name.substr(slash + 1))) {
    throw UserError(fmt::format(
        "the {} {} must have the form `vendor/name`, in lower-case letters, digits, `-` and `_`", kind, quote(name)));
  }
  if (name.size() > longest_id) {
    throw UserError(fmt::format("the {} {} is longer than {} characters", kind, quote(name), longest_id));
  }
}

void check_plugin_rule(const Rule& rule) {
  check_vendor_name("rule id", rule.id);
  for (const OptionSpec* option : rule.options) {
    const auto fail = [&](std::string_view fault) {
      throw UserError(fmt::format("the option {} of {} {}", quote(option->name), quote(rule.id), fault));
    };
    if (!is_word(option->name)) fail("must be named in lower-case letters, digits, `-` and `_`");
    if (option->name == "severity") fail("has the name of a setting that every rule has");
    if (std::ranges::count(rule.options, option->name, &OptionSpec::name) > 1) fail("is declared twice");
    if (is_out_of_range(option->default_value)) fail("must default to an integer from 0 up, or to a finite number");
  }
}

void normalise_operator(std::string& name) {
  constexpr std::string_view default_domain = "ai.onnx.";
  if (name.find_first_of("*?[") != std::string::npos) throw UserError(quote(name) + " is a pattern, not an operator");
  const OperatorPattern checked(name, false);
  if (!checked.schemas().empty() && !checked.schemas().front()->domain.empty()) {
    throw UserError(fmt::format("write the operator `{0}` as `{1}.{0}`", name, checked.schemas().front()->domain));
  }
  if (name.starts_with(default_domain) && name.rfind('.') < default_domain.size()) name.erase(0, default_domain.size());
}

Category parse_plugin_category(std::string_view name) {
  std::vector<std::string_view> known;
  for (int index = 0; index < category_count; ++index) {
    const auto category = static_cast<Category>(index);
    if (category == Category::file || category == Category::config) continue;  // These are about the run.
    if (in_words(category) == name) return category;
    known.push_back(in_words(category));
  }
  throw unknown_name("category", name, known);
}

}  // namespace onnxlint::plugins
