#pragma once

#include <vector>

#include "linter/diff/node_change.h"
#include "linter/diff/outline.h"

namespace onnxlint {

/// The attributes and literals that differ between two counterparts. One that is left out has its opset's default.
std::vector<NodeChange::Detail> setting_changes(const Outline& olds, const Outline::Item& before, const Outline& news,
                                                const Outline::Item& after);

}  // namespace onnxlint
