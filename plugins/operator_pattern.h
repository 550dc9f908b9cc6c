#pragma once

#include <string_view>
#include <vector>

#include "linter/model/graph.h"
#include "linter/text/glob.h"

namespace onnxlint {
struct Schema;
}

namespace onnxlint::plugins {

/// `Conv` or `Reduce*` in the standard's domains; with a dot, as in `com.microsoft.*`, the domain and the name.
class OperatorPattern {
 public:
  /// With `in_any_domain`, a bare name is not held to the standard. Throws `UserError` if it names no operator.
  OperatorPattern(std::string_view text, bool in_any_domain);

  [[nodiscard]] bool matches(const Operator& op) const;
  /// Every version of the operator, if the pattern names just one of the standard's.
  [[nodiscard]] const std::vector<const Schema*>& schemas() const { return schemas_; }
  /// Throws `UserError` if none of those has the attribute.
  void check_attribute(std::string_view name) const;

 private:
  NameGlob glob_;
  bool is_qualified_;
  bool in_any_domain_;
  std::vector<const Schema*> schemas_;
};

bool any_matches(const std::vector<OperatorPattern>& patterns, const Operator& op);

}  // namespace onnxlint::plugins
