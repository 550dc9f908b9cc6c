#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "linter/project/find_inputs.h"

namespace onnxlint {

/// What a run has to go by, to tell a model that was renamed from one that is merely not part of it.
struct RunScope {
  std::span<const Input> inputs;
  std::vector<std::string> searched_folders;  ///< Absolute.
  /// Under `--changed-since` or `--pre-commit`, the files that changed, deleted ones included. Otherwise null.
  const std::set<std::string, std::less<>>* changes = nullptr;
};

/// An unsealed finding of `rule`, placed in the configuration, for each pattern of a `[[model]]` that matches no file.
std::vector<Finding> unmatched_models(const Config& config, RunScope scope, const Rule& rule);

}  // namespace onnxlint
