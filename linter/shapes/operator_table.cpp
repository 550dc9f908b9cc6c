#include "linter/shapes/operator_table.h"

#include "linter/shapes/call.h"

namespace onnxlint {

const OperatorRule* find_operator_rule(const Operator& op) {
  static const OperatorTable table = [] {
    OperatorTable filled;
#define ONNXLINT_OPERATORS(family) add_##family##_operators(filled);
#include "linter/shapes/operators/families.inc"
#undef ONNXLINT_OPERATORS
    return filled;
  }();
  return table.find(qualified_name(Operator{.domain = op.domain, .type = op.type}));
}

}  // namespace onnxlint
