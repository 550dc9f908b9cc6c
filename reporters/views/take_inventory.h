#pragma once

#include "linter/engine/settings.h"
#include "linter/finding/inventory.h"
#include "linter/structure/analyses.h"

namespace onnxlint::views {

/// All but the model's own file and the hashes. It reads the weights, unless the settings skip them.
Inventory take_inventory(Analyses& analyses, const Settings& settings);

}  // namespace onnxlint::views
