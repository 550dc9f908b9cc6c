#pragma once

// The ranges of values that no node computes.

#include "linter/ranges/range.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Of an initializer, or the output of `Constant` or `ConstantOfShape`.
ValueRange range_of_stored(const Value& value, Analyses& analyses);

/// Of an input of the main graph. It is taken to be finite.
ValueRange range_of_input(const Value& value, Analyses& analyses);

}  // namespace onnxlint
