#include "rules/interface/batch/free_dimension.h"

#include <algorithm>

#include "linter/axes/batching.h"
#include "linter/edit/declaration_edits.h"

namespace onnxlint {

bool is_free(const Expr& symbol, Analyses& analyses, const Inference& inference) {
  const Graph& graph = *analyses.model().graph;
  // Beyond the budget of rank, a dimension cannot be followed at all.
  const auto is_lost = [&](const ValueInfo& input) {
    return input.type && input.type->shape && !inference.of(input.value).shape;
  };
  std::vector<axes::InputAxis> inputs = axes::axes_of_size(graph, inference, symbol);
  if (inputs.empty() || std::ranges::any_of(graph.inputs, is_lost)) return false;
  if (std::ranges::count(inference.faults(), FaultKind::shape, &Fault::kind) > 0) return false;
  const axes::AxisFlow flow(analyses, inference, std::move(inputs));
  return flow.is_followed_throughout() && flow.shared_scales().empty() &&
         std::ranges::all_of(graph.outputs, [&](const ValueInfo& output) {
           return flow.is_apart(output.value) || flow.of(output.value).is(axes::Placement::Kind::sized);
         });
}

void redeclare(Edits& edits, const Expr& symbol, const Model& inferred, const Inference& inference) {
  const axes::Samples samples({symbol});
  for (const Graph* graph : inferred.graphs) {
    for (const auto list : {&Graph::inputs, &Graph::outputs, &Graph::value_infos}) {
      if (graph == inferred.graph && list == &Graph::inputs) continue;
      for (std::size_t index = 0; index < (graph->*list).size(); ++index) {
        const ValueInfo& entry = (graph->*list)[index];
        if (!entry.value || !entry.type || entry.type->kind != TypeKind::tensor || !entry.type->shape) continue;
        const Facts& facts = inference.of(*entry.value);
        for (std::size_t axis = 0; facts.rank() == entry.type->shape->size() && axis < facts.rank(); ++axis) {
          const Expr& size = (*facts.shape)[axis];
          if (!samples.is_in(size) || in_words(size) == (*entry.type->shape)[axis].name) continue;
          name_dimension(edits, (edits.model().graphs[graph->id]->*list)[index], axis, in_words(size));
        }
      }
    }
  }
}

}  // namespace onnxlint
