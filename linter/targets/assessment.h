#pragma once

#include <map>
#include <optional>
#include <vector>

#include "linter/structure/analyses.h"
#include "linter/targets/problem.h"

namespace onnxlint::targets {

/// All that keeps the model from simply running on the target: versions first, then nodes in the order of the file.
std::vector<Problem> assess(const Target& target, Analyses& analyses);

/// How the target takes each node, by its id. Absent for a node that it folds, inlines, drops or never loads.
std::vector<std::optional<Status>> place_nodes(const Target& target, Analyses& analyses);

/// An analysis that lets the rules share the problems of each target.
class Assessments {
 public:
  explicit Assessments(Analyses& analyses) : analyses_(analyses) {}

  [[nodiscard]] const std::vector<Problem>& of(const Target& target) const {
    const auto [found, is_new] = problems_.try_emplace(&target);
    if (is_new) found->second = assess(target, analyses_);
    return found->second;
  }

 private:
  Analyses& analyses_;
  mutable std::map<const Target*, std::vector<Problem>> problems_;
};

}  // namespace onnxlint::targets
