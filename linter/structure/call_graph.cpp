#include "linter/structure/call_graph.h"

#include "linter/structure/definitions.h"

namespace onnxlint {

CallGraph::CallGraph(Analyses& analyses)
    : functions_(analyses.model().functions), calls_(functions_.size()), called_(functions_.size()) {
  if (functions_.empty()) return;
  const auto& definitions = analyses.get<Definitions>();
  std::vector<const Node*> pending;
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node& node : graph->nodes) {
      if (definitions.callee(node)) (graph->function ? calls_[index_of(*graph->function)] : pending).push_back(&node);
    }
  }
  while (!pending.empty()) {
    const std::size_t callee = index_of(*pending.back()->op->function);
    pending.pop_back();
    if (called_[callee]) continue;
    called_[callee] = true;
    pending.insert(pending.end(), calls_[callee].begin(), calls_[callee].end());
  }
}

bool CallGraph::is_loaded(const Graph& graph) const {
  return graph.function ? is_called(*graph.function) : graph.root().role == GraphRole::main;
}

}  // namespace onnxlint
