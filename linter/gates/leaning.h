#pragma once

// How a lean passes through a node. The range analysis computes each outcome, and this keeps the odds.

#include <optional>

#include "linter/gates/gauge.h"

namespace onnxlint::gates {

/// The lean of `result`, which has inherited all else: the one that its operands pass on, or one that the node starts.
std::optional<Lean> lean_of(const Operation& operation, const Signal& result, const Gauge& gauge);

/// The lean of what a loop has carried through `rounds` rounds, of which the walk has seen two.
Lean after_rounds(Lean lean, float rounds);

/// How far `range` sticks out of `from`.
double excess(const Reals& range, const Reals& from);

}  // namespace onnxlint::gates
