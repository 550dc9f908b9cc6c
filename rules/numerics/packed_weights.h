#pragma once

#include "rules/numerics/repeats.h"

namespace onnxlint::rules {

/// The part of `quantization-range` that is about weights packed into bytes, with a scale for each block.
void check_packed_weights(const Node& node, Context& context, Repeats& repeats);

}  // namespace onnxlint::rules
