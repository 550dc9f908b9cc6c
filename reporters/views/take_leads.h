#pragma once

// The part of an inventory that tells a reviewer where to look, and where not to.

#include "linter/engine/settings.h"
#include "linter/finding/inventory.h"
#include "linter/structure/analyses.h"

namespace onnxlint::views {

/// Sets the leads, and adds to what was not checked.
void take_leads(Analyses& analyses, const Settings& settings, Inventory& inventory);

/// What the security rules have looked for in all of the model, and have not found. It is called before findings are
/// accepted, since an accepted one is still there.
std::vector<std::string> ruled_out(const FileReport& file, const Settings& settings);

}  // namespace onnxlint::views
