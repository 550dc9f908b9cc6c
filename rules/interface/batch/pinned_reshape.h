#pragma once

#include "linter/engine/context.h"

namespace onnxlint {

/// If the node that pins a dimension is a Reshape with a literal target, offers to put a -1 there, and likewise in
/// those behind it that would pin the same dimension in their turn. The axis analysis must show that the dimension is
/// then free, and the outputs must have their declared shapes.
void offer_free_reshapes(Report& report, const Node& pinning, Context& context);

}  // namespace onnxlint
