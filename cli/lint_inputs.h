#pragma once

#include "linter/run/check_files.h"

namespace onnxlint::cli {

/// Lints the inputs, and shows on a terminal how far that is. With inventories, each file gets one, even if it is no
/// model, and each file in those is hashed once.
CheckResult lint_inputs(std::span<const Input> inputs, const RunSetup& run, bool with_inventories,
                        Stopwatch& stopwatch);

}  // namespace onnxlint::cli
