#pragma once

#include "linter/engine/context.h"
#include "linter/shapes/inference.h"

namespace onnxlint {

/// If the node is a Reshape of the main graph with a literal target, offers to put a -1 there, and likewise in those
/// behind it that would pin the same dimension in their turn. `SampleFlow` must show that the dimension is then
/// free, and the outputs must have their declared shapes.
void offer_free_reshapes(Report& report, const Node& pinning, Context& context);

}  // namespace onnxlint
