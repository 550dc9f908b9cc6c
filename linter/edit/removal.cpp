#include "linter/edit/removal.h"

#include <algorithm>
#include <unordered_set>

#include "linter/analysis/learned.h"
#include "linter/structure/scopes.h"

namespace onnxlint {

bool is_part_of_interface(const Value& initializer, const Model& model) {
  return initializer.is_output || (initializer.input && (model.ir_version >= 4 || initializer.graph->owner));
}

std::optional<std::vector<const Node*>> with_readers(const Graph& graph, std::span<const Node* const> nodes,
                                                     const Liveness& liveness) {
  std::vector<const Node*> found;
  std::unordered_set<const Node*> seen;
  const auto add = [&](const Node* node) {
    const Node* const holder = enclosing_node(graph, node);
    if (seen.insert(holder).second) found.push_back(holder);
  };
  std::ranges::for_each(nodes, add);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (liveness.is_live(*found[next])) return std::nullopt;
    for (const Value* output : found[next]->outputs) {
      if (!output) continue;
      for (const Use& use : output->uses) add(use.node);
    }
  }
  return found;
}

bool may_be_trained(std::span<const Node* const> nodes, const Model& model, const Liveness& liveness) {
  Holding holding = Holding::bookkeeping;
  for (const Node* node : nodes) {
    holding = std::max(holding, holding_of(*node, model));
    node->for_each_read([&](const Value& value) {
      if (liveness.is_live(value)) return;
      holding = std::max(holding, holding_of(value, model));
      if (is_constant_node(value.producer)) holding = std::max(holding, holding_of(*value.producer, model));
    });
  }
  return holding != Holding::bookkeeping;
}

void remove_value(Edits& edits, const Value& value) {
  if (value.initializer) edits.remove(value.initializer->place);
  if (value.sparse_initializer()) edits.remove(value.sparse_initializer()->place);
  if (value.declared) edits.remove(value.declared->place);
}

void remove_nodes(Edits& edits, std::span<const Node* const> nodes, const Annotations& annotations) {
  const std::unordered_set<const Node*> removed(nodes.begin(), nodes.end());
  std::unordered_set<const Value*> seen;
  for (const Node* node : nodes) {
    edits.remove(node->place);
    for (const Value* output : node->outputs) {
      if (output) remove_value(edits, *output);
    }
    const auto is_removed = [&](const Use& use) { return removed.contains(enclosing_node(*node->graph, use.node)); };
    node->for_each_read([&](const Value& value) {
      if (!value.is_initializer() || is_part_of_interface(value, edits.model()) || !seen.insert(&value).second) return;
      if (!annotations.names(value) && std::ranges::all_of(value.uses, is_removed)) remove_value(edits, value);
    });
  }
}

}  // namespace onnxlint
