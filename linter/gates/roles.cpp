#include "linter/gates/roles.h"

#include <array>
#include <utility>

#include "linter/ops/traits.h"

namespace onnxlint::gates {

Role role_of(const Operator& op) {
  using enum Role;
  static constexpr auto by_row = std::to_array<Role>({
#define OPERATOR(name, traits, ...) Role{__VA_ARGS__},
#define GATE(role) role
#include "linter/ops/operators.inc"
  });
  static constexpr auto by_trait = std::to_array<std::pair<Trait, Role>>({
      {Trait::layer, layer},
      {Trait::predicts, predictor},
      {Trait::selects, select},
      {Trait::rearranges, copy},
      {Trait::casts, cast},
      {Trait::reads_shape, shape},
      {Trait::orders, order},
  });
  if (const std::optional<std::size_t> row = operator_row(op); row && by_row[*row] != other) return by_row[*row];
  for (const auto& [trait, role] : by_trait) {
    if (has_trait(op, trait)) return role;
  }
  if (op.type == "StringEqual") return equal;  // Of ONNX Runtime's extensions, whose schemas are not known.
  return op.domain.empty() || op.domain == "ai.onnx.ml" ? other : custom;
}

}  // namespace onnxlint::gates
