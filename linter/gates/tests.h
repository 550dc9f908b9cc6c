#pragma once

// Where a lean starts: the ways in which a node can single out some values of its operand.

#include <optional>

#include "linter/gates/gauge.h"

namespace onnxlint::gates {

/// Absent unless the operation is a test, a step, or a distance from a key. Its origin is left to the caller.
std::optional<Lean> start_lean(const Operation& operation, const Gauge& gauge);

}  // namespace onnxlint::gates
