#pragma once

#include "linter/baseline/baseline.h"

namespace onnxlint {

/// Drops what `[[allow]]` and the baseline accept. If any of their entries are stale, the file that holds them joins
/// the result, with findings of `unused_allow` and a null input. A pattern in the wrong letter case becomes a failure.
/// `of_config` are further findings in the configuration, which are kept if their rule is on. `baseline` may be null.
void settle_findings(CheckResult& result, Baseline* baseline, const std::vector<std::string>& searched_folders,
                     const RunSetup& run, const Rule& unused_allow, std::vector<Finding> of_config);

}  // namespace onnxlint
