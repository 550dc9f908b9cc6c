#pragma once

#include <cstdint>

#include "linter/model/graph.h"

namespace onnxlint {

class Call;

enum class Method : std::uint8_t {
  /// libonnx's inference runs after the rule, to fill in what it left unknown and to add its own checks.
  with_libonnx,
  /// The rule makes every check that libonnx makes. For operators that are too common to pay for both.
  alone,
  /// Likewise, and it applies even where the other rules are held back: constants and control flow.
  structural,
  /// The operator is another project's and has no schema here, so the rule checks nothing and its result is not
  /// certain.
  assumed,
};

/// Works out a node's outputs, and throws a `Fault` if the node cannot run.
struct OperatorRule {
  void (*infer)(Call&) = nullptr;
  Method method = Method::with_libonnx;
};

/// Null if its row in linter/ops/operators.inc has no `SHAPE`.
const OperatorRule* find_operator_rule(const Operator& op);

/// The functions that the rows name. The files in operators/ define them.
namespace shapes {
#define OPERATOR(name, traits, ...) __VA_ARGS__
#define SHAPE(function, method) void function(Call& call);
#include "linter/ops/operators.inc"
}  // namespace shapes

}  // namespace onnxlint
