#pragma once

#include "linter/shapes/call.h"

namespace onnxlint {

/// Computes the values of an elementwise operator's output, if that is small and they can be known.
void compute_elementwise_values(Call& call);

}  // namespace onnxlint
