#pragma once

#include "linter/shapes/inference.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/liveness.h"

namespace onnxlint {

/// Which nodes have a say in what the model computes at inference.
class Execution {
 public:
  explicit Execution(Analyses& analyses)
      : liveness_(analyses.get<Liveness>()), calls_(analyses.get<CallGraph>()), inference_(analyses.get<Inference>()) {}

  /// False for a node that is dead, in a function that nothing calls, in `training_info`, or in a branch that is not
  /// known to be reachable.
  [[nodiscard]] bool affects_results(const Node& node) const {
    return liveness_.is_live(node) && calls_.is_loaded(*node.graph) && inference_.is_reachable(*node.graph);
  }

 private:
  const Liveness& liveness_;
  const CallGraph& calls_;
  const Inference& inference_;
};

}  // namespace onnxlint
