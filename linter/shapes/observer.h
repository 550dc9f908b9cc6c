#pragma once

#include "linter/model/graph.h"

namespace onnxlint {

class Call;

/// Follows inference step by step, and so sees each call of a function with that call's own shapes.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The graph's inputs are known. `caller` is the innermost call of a function, if there is one.
  virtual void enter(const Graph& graph, const Node* caller) = 0;
  /// The node's outputs are known, and the graphs that it runs have been left.
  virtual void visit(Call& call) = 0;
  virtual void leave(const Graph& graph) = 0;
};

}  // namespace onnxlint
