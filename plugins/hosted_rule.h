#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/engine/rule.h"
#include "plugins/pattern/pattern.h"

namespace onnxlint::plugins {

struct OptionDescription {
  std::string name;
  OptionValue default_value;
  std::string help;
};

/// A rule as a plugin states it. The fields are those of `Rule` and `Manual`.
struct RuleDescription {
  std::string id;
  Category category = Category::custom;
  Severity severity = Severity::warning;
  bool on_by_default = true;
  Stability stability = Stability::stable;
  bool reads_weights = false;
  std::string summary;
  std::string why;
  std::string remedy;
  std::string quiet;
  std::string example;
  std::vector<OptionDescription> options;
  std::vector<std::string> operators;
  std::string fix;
  std::string pattern;
};

/// A rule that owns its text, made printable. A host derives from it, and finds its own type in `Context::rule()`.
class HostedRule : public Rule {
 public:
  /// `plugin_name` must outlive it. Throws `UserError` if the pattern is unsound.
  HostedRule(RuleDescription description, std::string_view plugin_name);
  HostedRule(const HostedRule&) = delete;
  HostedRule& operator=(const HostedRule&) = delete;

  std::optional<GraphPattern> pattern;  ///< If set, the rule is about the nodes in which it ends.

 private:
  RuleDescription text_;
  std::vector<OptionSpec> option_specs_;
};

/// The value of one of the running rule's options, whatever its type.
const OptionValue& value_of(const OptionSpec& option, const Context& context);

// All throw `UserError`.

/// Requires the form `vendor/name`. No built-in name has a slash, so a plugin cannot take one.
void check_vendor_name(std::string_view kind, std::string_view name);
/// Checks the id and the options.
void check_plugin_rule(const Rule& rule);
/// Spells it as `qualified_name` does. A misspelt one is refused, since its rule would pass every model.
void normalise_operator(std::string& name);
Category parse_plugin_category(std::string_view name);

}  // namespace onnxlint::plugins
