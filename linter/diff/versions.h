#pragma once

#include <span>
#include <string>
#include <vector>

#include "linter/diff/model_diff.h"
#include "linter/git/revision.h"
#include "linter/project/input.h"
#include "linter/workers/run_setup.h"

namespace onnxlint {

/// Lints and describes each input in a worker. One that cannot be compared is left out, and a failure says why.
/// Throws as `run_jobs` does.
std::vector<Version> current_versions(std::span<const Input> inputs, const RunSetup& run,
                                      std::vector<std::string>& failures);

/// Likewise for the same paths at a revision, which must have them, with the external data of that revision.
/// A file that was no model then is a version all the same, so that the change which mends it can pass.
std::vector<Version> past_versions(std::span<const Input> inputs, const git::Revision& revision, const RunSetup& run,
                                   std::vector<std::string>& failures);

}  // namespace onnxlint
