#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/model/model.h"
#include "linter/run/input.h"
#include "linter/run/run_setup.h"

namespace onnxlint {

struct FixOptions {
  bool with_unsafe = false;
  std::optional<std::string> output;  ///< Where the one input's fixed copy goes.
  /// If set, nothing is written: it is given the original and the result, and says what would change.
  std::function<std::string(const Model&, const Model&)> preview;
  /// If set, it takes out of an input's findings those that are to be left alone, besides the allowed ones.
  std::function<void(const Input&, std::vector<Finding>&)> drop_accepted;
};

struct FixOutcome {
  std::vector<AppliedFix> applied;  ///< Empty if there is a failure.
  std::string preview;
  std::string failure;      ///< Complete, with the path. The original is then as it was.
  bool is_readable = true;  ///< If not, linting the input says why.
};

/// Fixes each input in a worker. Throws as `run_in_workers` does.
std::vector<FixOutcome> fix_files(std::span<const Input> inputs, const RunSetup& run, const FixOptions& options);

}  // namespace onnxlint
