#pragma once

#include <cstdint>

#include "linter/model/graph.h"

namespace onnxlint::axes {

class Step;

/// One bit for each input.
using InputSet = std::uint32_t;

/// Says what a node does with the axes of its inputs.
struct AxisRule {
  void (*follow)(Step&, InputSet) = nullptr;
  InputSet inputs = 1;  ///< Those that may hold samples, for the functions that ask.
};

/// From the `AXES` of its row in linter/ops/operators.inc, or else from its traits. `follow` is null if neither says.
AxisRule axis_rule_of(const Operator& op);

/// The files in operators/ define these.
namespace follow {
#define OPERATOR(name, traits, ...) __VA_ARGS__
#define AXES(function, ...) void function(Step& step, InputSet inputs);
#include "linter/ops/operators.inc"

// Traits alone lead to these.
void each_element(Step& step, InputSet inputs);
void reduce(Step& step, InputSet inputs);
void each_sample(Step& step, InputSet inputs);
}  // namespace follow

}  // namespace onnxlint::axes
