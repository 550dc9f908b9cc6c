#pragma once

// The files on disk that the configuration's patterns lead to, whether a run lints them or not.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linter/project/find_inputs.h"

namespace onnxlint {

/// For each pattern, the files that it matches, under the names that it gives them. Absent if they could not be
/// listed, or are too many for a run that does not search their folder anyway.
std::vector<std::optional<std::vector<std::string>>> files_matching(std::span<const PathGlob> globs,
                                                                    std::span<const std::string> searched_folders);

/// Makes each `[[model]]` whose pattern leads through a link apply to the file's real path too.
void follow_linked_models(Config& config, const Sources& sources);

}  // namespace onnxlint
