#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/diff/model_diff.h"
#include "linter/git/revision.h"
#include "linter/project/input.h"
#include "linter/workers/run_setup.h"

namespace onnxlint {

/// One for each model asked for: absent if it cannot be compared, in which case a failure says why.
using Versions = std::vector<std::optional<Version>>;

/// Lints and describes each input in a worker. Throws as `run_jobs` does.
Versions current_versions(std::span<const Input> inputs, const RunSetup& run, std::vector<std::string>& failures);

/// Likewise for the same paths at a revision, which must have them, with the external data of that revision.
/// A file that was no model then is a version all the same, so that the change which mends it can pass.
Versions past_versions(std::span<const Input* const> inputs, const git::Revision& revision, const RunSetup& run,
                       std::vector<std::string>& failures);

}  // namespace onnxlint
