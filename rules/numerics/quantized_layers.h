#pragma once

#include "rules/numerics/quantized_tensors.h"
#include "rules/numerics/repeats.h"

namespace onnxlint::rules {

/// The part of `quantization-range` that is about stored weights and biases.
void check_quantized_layer(const QuantizedLayer& layer, Context& context, Repeats& repeats);

}  // namespace onnxlint::rules
