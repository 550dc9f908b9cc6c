#pragma once

#include "linter/engine/context.h"

namespace onnxlint::rules {

/// The node that zeroes part of the data by the draws of `random`; null if they are no dropout's mask.
/// Exporters spell out what ONNX's `Dropout` cannot do: dropping whole channels or paths, and all of Keras's dropout.
const Node* dropout_drawn_by(const Node& random, Context& context);

}  // namespace onnxlint::rules
