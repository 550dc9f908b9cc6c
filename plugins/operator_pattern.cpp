#include "plugins/operator_pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "linter/model/wording.h"
#include "linter/ops/schema.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {

OperatorPattern::OperatorPattern(std::string_view text, bool in_any_domain)
    : glob_(text), is_qualified_(text.find('.') != std::string_view::npos), in_any_domain_(in_any_domain) {
  if (is_qualified_ || in_any_domain || text.find_first_of("*?[") != std::string_view::npos) return;
  // A misspelt operator would match nothing, and the rule would pass every model.
  const std::optional<std::string_view> domain = standard_domain_of(text);
  if (!domain) {
    std::vector<std::string_view> names = operator_names("");
    std::ranges::copy(operator_names("ai.onnx.ml"), std::back_inserter(names));
    const std::optional<std::string_view> nearest = nearest_name(text, names);
    throw UserError(fmt::format("unknown operator {}; {} with its domain, as `com.microsoft.{}` or `ai.onnx.{}`",
                                quote(text),
                                nearest ? fmt::format("did you mean {}? Write any other", quote(*nearest))
                                        : "write one that is not the standard's",
                                text, text));
  }
  schemas_ = schema_history(*domain, text);
}

bool OperatorPattern::matches(const Operator& op) const {
  if (is_qualified_) return glob_.matches(std::string(domain_name(op.domain)).append(".").append(op.type));
  return (in_any_domain_ || op.domain.empty() || op.domain.starts_with("ai.onnx.")) && glob_.matches(op.type);
}

void OperatorPattern::check_attribute(std::string_view name) const {
  std::set<std::string_view> names;
  for (const Schema* schema : schemas_) {
    for (const AttributeSpec& spec : schema->attributes) names.insert(spec.name);
  }
  if (schemas_.empty() || names.contains(name)) return;
  throw unknown_name("attribute", name, std::vector(names.begin(), names.end()),
                     names.empty() ? "the operator has none" : "");
}

bool any_matches(const std::vector<OperatorPattern>& patterns, const Operator& op) {
  return std::ranges::any_of(patterns, [&](const OperatorPattern& pattern) { return pattern.matches(op); });
}

}  // namespace onnxlint::plugins
