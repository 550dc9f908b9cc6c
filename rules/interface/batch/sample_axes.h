#pragma once

#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

/// Whether the node is known to treat each position along `axis` of one input by itself, given that the axis reaches
/// its outputs at the same size. False for any operator of which that is not known.
bool keeps_samples_apart(const Node& node, std::size_t input, std::size_t axis, const Definitions& definitions,
                         const Inference& inference);

}  // namespace onnxlint
