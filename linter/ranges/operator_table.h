#pragma once

#include "linter/model/graph.h"

namespace onnxlint {

class RangeStep;

using RangeFunction = void (*)(RangeStep&);

/// The one that its row in linter/ops/operators.inc names, or else the one that its traits imply. Null if there is
/// none.
RangeFunction find_range_function(const Operator& op);

/// The files in operators/ define them.
namespace ranges {
#define OPERATOR(name, traits, ...) __VA_ARGS__
#define RANGE(function) void function(RangeStep& step);
#include "linter/ops/operators.inc"

// For traits.
void convert(RangeStep& step);
void select(RangeStep& step);
void quantize(RangeStep& step);
void dequantize(RangeStep& step);
}  // namespace ranges

}  // namespace onnxlint
