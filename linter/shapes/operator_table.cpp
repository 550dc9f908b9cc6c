#include "linter/shapes/operator_table.h"

#include <array>

#include "linter/ops/traits.h"

namespace onnxlint {

const OperatorRule* find_operator_rule(const Operator& op) {
  static constexpr auto rules = std::to_array<OperatorRule>({
#define OPERATOR(name, traits, ...) {__VA_ARGS__},
#define SHAPE(function, method) shapes::function, Method::method
#include "linter/ops/operators.inc"
  });
  const std::optional<std::size_t> row = operator_row(op);
  return row && rules[*row].infer ? &rules[*row] : nullptr;
}

}  // namespace onnxlint
