#pragma once

// What a signal inherits from its operands, whether or not anything tests it.

#include "linter/gates/gauge.h"

namespace onnxlint::gates {

/// The stored weights, if the operation is a learned layer. A classical model has them in its attributes, and gives its
/// output instead.
const Value* weights_of(const Operation& operation, const Gauge& gauge);

/// Whether a test of so many of the signal's elements asks for something in each. Over a whole input it asks only for
/// a level, as a check for silence or for padding does.
bool asks_of_each(const Operation& reduction, const Signal& signal, float elements, const Gauge& gauge);

/// Completes `result`, which starts as a copy of its parent.
void inherit(const Operation& operation, const Gauge& gauge, Signal& result);

}  // namespace onnxlint::gates
