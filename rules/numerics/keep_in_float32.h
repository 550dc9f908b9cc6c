#pragma once

// The fix that makes some nodes of a float16 model compute in float32.

#include <span>

#include "linter/edit/edits.h"
#include "linter/structure/analyses.h"

namespace onnxlint::rules {

/// Whether casting their inputs is enough to change the type of their results.
bool can_keep_in_float32(std::span<const Node* const> nodes, Analyses& analyses);

/// Casts what the nodes read from others to float32, and what others read from them back to float16.
void keep_in_float32(Edits& edits, std::span<const Node* const> nodes, Analyses& analyses);

}  // namespace onnxlint::rules
