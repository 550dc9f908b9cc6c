#pragma once

#include <span>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// Which of the model's functions call which.
class CallGraph {
 public:
  explicit CallGraph(Analyses& analyses);

  /// The nodes in the function, at any depth, that call a function of the model.
  [[nodiscard]] std::span<const Node* const> calls_in(const Function& function) const {
    return calls_[index_of(function)];
  }
  /// Whether the main graph or a training graph calls it, directly or not.
  [[nodiscard]] bool is_called(const Function& function) const { return called_[index_of(function)]; }
  /// Whether a runtime loads the graph for inference: not in an uncalled function, nor in `training_info`.
  [[nodiscard]] bool is_loaded(const Graph& graph) const;

 private:
  [[nodiscard]] std::size_t index_of(const Function& function) const { return &function - functions_.data(); }

  std::span<const Function> functions_;
  std::vector<std::vector<const Node*>> calls_;
  std::vector<bool> called_;
};

}  // namespace onnxlint
