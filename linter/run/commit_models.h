#pragma once

#include <string>
#include <vector>

#include "linter/dvc/outputs.h"
#include "linter/workers/run_setup.h"

namespace onnxlint::git {

/// The paths to lint for the files that pre-commit hands to a hook: the models among them, and the tracked models that
/// they are the data, the links or the DVC records of. It names no deleted file, so Git is asked for those.
/// The files of DVC that it consults are added to `files_read`. Throws `UserError`.
std::vector<std::string> models_of_commit(const std::vector<std::string>& files, const RunSetup& run,
                                          dvc::Outputs::Paths& files_read);

}  // namespace onnxlint::git
