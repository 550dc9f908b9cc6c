#pragma once

#include "linter/model/model.h"

namespace onnxlint {

/// ONNX Runtime turns such a node into an initializer while it loads the graph.
inline bool is_constant_node(const Node* node) { return node && node->is("Constant"); }

/// The node of `graph` in which `node` lies, perhaps inside a subgraph.
inline const Node* enclosing_node(const Graph& graph, const Node* node) {
  while (node && node->graph != &graph) node = node->graph->owner;
  return node;
}

/// Whether `outer` already exists where the subgraph that holds `inner` begins.
inline bool is_visible_at(const Value& outer, const Node& inner) {
  if (!outer.producer) return outer.is_defined();
  const Node* holder = enclosing_node(*outer.graph, &inner);
  return !holder || outer.producer->id < holder->id;
}

/// Whether a node writes the value under a name that an enclosing graph has already given away.
inline bool hides_outer_value(const Value& value) {
  for (const Value* outer = value.shadows(); outer && value.producer; outer = outer->shadows()) {
    if (is_visible_at(*outer, *value.producer)) return true;
  }
  return false;
}

}  // namespace onnxlint
