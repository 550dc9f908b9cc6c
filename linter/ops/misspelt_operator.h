#pragma once

#include <optional>
#include <string>

#include "linter/model/graph.h"

namespace onnxlint {

/// For an operator that nothing defines, and that looks like a slip for one that ONNX Runtime has: how to mend it.
std::optional<std::string> runtime_slip_advice(const Operator& op);

}  // namespace onnxlint
