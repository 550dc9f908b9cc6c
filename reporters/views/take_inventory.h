#pragma once

#include "linter/engine/settings.h"
#include "linter/finding/inventory.h"
#include "linter/structure/data_files.h"

namespace onnxlint::views {

/// All but the weights' ranges.
Inventory::Contents contents_of(const Model& model);
/// All but the hash.
Inventory::File file_of(const DataFile& data);

/// All but the model's own file and the hashes. It reads the weights, unless the settings skip them.
Inventory take_inventory(Analyses& analyses, const Settings& settings);

}  // namespace onnxlint::views
