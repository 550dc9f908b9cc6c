#pragma once

#include <string>
#include <vector>

#include "linter/diff/model_diff.h"
#include "reporters/diff/diff_row.h"

namespace onnxlint::views {

/// "values differ by 12%", "rounded by 0.021%".
std::string magnitude_text(const Magnitude& magnitude);

/// What a reviewer should see first comes first, so that a fold hides rounding and mere renames.
std::vector<Change> by_interest(std::vector<Change> weights);

/// Takes out those that were only rounded or quantized, and scales that came or went, where there are many alike, and
/// gives a row for each lot. Many renames get none.
std::vector<DiffRow> take_routine_changes(std::vector<Change>& weights);

/// "3 changed (by 2% to 12%), 1 added, 5 the same"; empty if there is nothing to compare.
std::string weights_summary(const ModelDiff& diff);

}  // namespace onnxlint::views
