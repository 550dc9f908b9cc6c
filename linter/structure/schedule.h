#pragma once

#include <span>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// An order in which each graph's nodes can run, whatever their order in the file.
class Schedule {
 public:
  /// Nodes that each read the output of the next, the last that of the first.
  using Cycle = std::vector<const Node*>;

  explicit Schedule(Analyses& analyses);

  /// Every node after its producers, except where a cycle makes that impossible. A sorted graph keeps its order.
  [[nodiscard]] std::span<const Node* const> order(const Graph& graph) const { return plans_[graph.id].order; }
  /// Cycles that share no node.
  [[nodiscard]] std::span<const Cycle> cycles(const Graph& graph) const { return plans_[graph.id].cycles; }

 private:
  struct Plan {
    std::vector<const Node*> order;
    std::vector<Cycle> cycles;
  };

  static Plan plan(const Graph& graph);

  std::vector<Plan> plans_;
};

}  // namespace onnxlint
