#pragma once

// The accepted sizes, as `inspect` shows them.

#include <vector>

#include "linter/structure/analyses.h"
#include "linter/text/json_writer.h"
#include "reporters/views/table.h"

namespace onnxlint::views {

std::vector<Row> dimension_rows(Analyses& analyses);
/// The members `dimensions` and `relations`.
void write_dimensions(JsonWriter& json, Analyses& analyses);

}  // namespace onnxlint::views
