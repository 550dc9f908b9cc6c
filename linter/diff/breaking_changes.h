#pragma once

#include <vector>

#include "linter/engine/settings.h"
#include "linter/finding/pairing.h"
#include "linter/interface/interface.h"

namespace onnxlint {

/// By name, and then by type and position for what was renamed.
Pairing pair_ports(const std::vector<Port>& olds, const std::vector<Port>& news);

/// What stops a caller of `before` from working with `after`, as findings of `rule` that have yet to be sealed.
std::vector<Finding> breaking_changes(const Interface& before, const Interface& after, const RuleSettings& rule);

}  // namespace onnxlint
