#pragma once

#include <vector>

#include "linter/config/selection.h"
#include "linter/engine/settings.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// After the rules have run: adds to `Shortfalls` the external weights that are out of reach. Returns an
/// `incomplete-analysis` finding for each cause that kept a rule from weights, and that no rule that is on reports.
std::vector<Finding> account_for_unread_weights(Analyses& analyses, const Settings& settings,
                                                const Catalogue& catalogue);

}  // namespace onnxlint
