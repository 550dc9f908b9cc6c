#pragma once

#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// Which nodes and values reach an output, through subgraphs and function calls.
/// Where the wiring is broken nobody can say, and everything counts as live.
class Liveness {
 public:
  explicit Liveness(Analyses& analyses);

  [[nodiscard]] bool is_live(const Node& node) const { return nodes_[node.id]; }
  [[nodiscard]] bool is_live(const Value& value) const { return values_[value.id]; }
  /// False for a subgraph of a dead node.
  [[nodiscard]] bool is_live(const Graph& graph) const { return !graph.owner || is_live(*graph.owner); }

 private:
  std::vector<bool> nodes_;
  std::vector<bool> values_;
};

}  // namespace onnxlint
