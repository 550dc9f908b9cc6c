#include "linter/structure/liveness.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "linter/structure/call_chains.h"
#include "linter/structure/definitions.h"
#include "linter/structure/schedule.h"
#include "linter/structure/scopes.h"

namespace onnxlint {
namespace {

// A name that nothing defines was probably meant to reach whatever now looks dead.
bool has_loose_ends(const Model& model, const Schedule& schedule) {
  const auto is_loose = [](const Value* value) {
    return !value->is_defined() || value->is_redefined || value->name.empty() || hides_outer_value(*value);
  };
  return std::ranges::any_of(model.graphs, [&](const Graph* graph) {
    return (graph->outputs.empty() && graph->role != GraphRole::training) || !schedule.cycles(*graph).empty() ||
           std::ranges::any_of(graph->values, is_loose);
  });
}

class Marker {
 public:
  Marker(const Definitions& definitions, std::vector<bool>& nodes, std::vector<bool>& values)
      : definitions_(definitions), nodes_(nodes), values_(values) {}

  void mark_from(const Graph& root) {
    enter(root);
    // Most graphs are sorted. Going through the nodes backward then finds nearly all, and reads memory in order.
    for (const Node& node : std::views::reverse(root.nodes)) {
      const Value* output = node.first_output();
      if (output && values_[output->id]) mark(node);
    }
    while (!pending_.empty()) {
      const Value& value = *pending_.back();
      pending_.pop_back();
      if (value.producer) mark(*value.producer);
      if (!value.input) continue;
      for (const Value* argument : std::exchange(arguments_[&value], {})) mark(argument);
    }
  }

 private:
  void enter(const Graph& graph) {
    for (const ValueInfo& output : graph.outputs) mark(output.value);
    // A node without outputs can only be there for its side effect.
    for (const Node& node : graph.nodes) {
      if (!node.first_output()) mark(node);
    }
  }

  void mark(const Value* value) {
    if (!value || values_[value->id]) return;
    values_[value->id] = true;
    pending_.push_back(value);
  }

  void mark(const Node& node) {
    if (nodes_[node.id]) return;
    nodes_[node.id] = true;
    node.for_each_subgraph([&](const Graph& subgraph) { enter(subgraph); });
    const Function* callee = definitions_.callee(node);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Value* parameter = callee && i < callee->body->inputs.size() ? callee->body->inputs[i].value : nullptr;
      if (parameter && !values_[parameter->id]) {
        arguments_[parameter].push_back(node.inputs[i]);
      } else {
        mark(node.inputs[i]);
      }
    }
  }

  const Definitions& definitions_;
  std::vector<bool>& nodes_;
  std::vector<bool>& values_;
  std::vector<const Value*> pending_;
  // For a function's parameter that is not yet live, what live calls pass to it.
  std::unordered_map<const Value*, std::vector<const Value*>> arguments_;
};

}  // namespace

Liveness::Liveness(Analyses& analyses) {
  const Model& model = analyses.model();
  const bool all_live =
      has_loose_ends(model, analyses.get<Schedule>()) || !analyses.get<CallChains>().recursions().empty();
  nodes_.assign(model.node_count, all_live);
  values_.assign(model.value_count, all_live);
  if (all_live) return;
  Marker marker(analyses.get<Definitions>(), nodes_, values_);
  for (const Graph* graph : model.graphs) {
    if (!graph->owner) marker.mark_from(*graph);
  }
}

}  // namespace onnxlint
