#pragma once

#include <vector>

#include "linter/diff/graph_comparison.h"
#include "linter/diff/node_change.h"

namespace onnxlint {

/// By kind, and then in the order of the graph. Secrets in their text are hidden.
std::vector<RepeatedChange> node_changes(const GraphComparison& comparison);

}  // namespace onnxlint
