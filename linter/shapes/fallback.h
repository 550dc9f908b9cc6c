#pragma once

#include "linter/shapes/call.h"

namespace onnxlint {

/// Lets libonnx's inference fill in what is still unknown about the outputs. If it objects to the node, that is
/// thrown as a fault: a certain one only `at_load`, since otherwise it was told more than a runtime tells it.
void fall_back_on_libonnx(Call& call, bool at_load);

}  // namespace onnxlint
