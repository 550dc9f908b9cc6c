#pragma once

#include "linter/diff/node_change.h"
#include "reporters/diff/diff_row.h"

namespace onnxlint::views {

/// One row for all places. With `fold`, their names are summed up.
DiffRow node_row(const RepeatedChange& change, bool fold);

}  // namespace onnxlint::views
