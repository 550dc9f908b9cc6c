#include "rules/interface/batch/dynamic_batch.h"

#include <algorithm>

#include "linter/axes/second_inference.h"
#include "linter/edit/declaration_edits.h"
#include "linter/edit/node_edits.h"
#include "linter/edit/rewrite.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "rules/interface/batch/free_dimension.h"

namespace onnxlint {
namespace {

// A guess, which the proof confirms or not: the first size of a literal target follows the batch.
void free_reshape(Edits& edits, const Node& node, Context& context) {
  const auto& inference = context.get<Inference>();
  std::optional<std::vector<std::int64_t>> target = inference.integers(node.input(1));
  if (!target || target->empty() || target->front() <= 0 || context.get<Dependence>().on_input(*node.input(1))) return;
  const Facts& input = inference.of(node.input(0));
  const Facts& output = inference.of(node.output(0));
  if (!input.rank() || input.shape->empty() || output.rank() != target->size()) return;
  if (input.shape->front().is(target->front()) && context.get<Definitions>().integer(node, "allowzero") != 1) {
    target->front() = 0;
  } else {
    for (std::size_t axis = 1; axis < target->size(); ++axis) {
      if (!(*output.shape)[axis].number()) return;
      (*target)[axis] = *(*output.shape)[axis].number();
    }
    target->front() = -1;
  }
  set_constant_input(edits, node, 1, "shape", Literal::list<std::int64_t>(ElementType::int64, *target),
                     context.get<FreshNames>());
}

}  // namespace

std::optional<Edits> free_batch(std::span<const BatchAxis> axes, Context& context) {
  const Model& model = context.model();
  if (!context.get<Inference>().faults().empty() || !axes::affords_second_inference(context.analyses())) return {};
  for (const Graph* graph : model.graphs) {
    if (std::ranges::any_of(graph->values, &Value::is_redefined)) return {};
  }

  const std::string batch = "batch";
  Edits edits(model);
  for (const auto& [input, axis] : axes) {
    if (input->type->kind != TypeKind::tensor) return {};
    name_dimension(edits, *input, axis, batch);
  }
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      if (node.is("Reshape") && node.input(0) && context.get<Dependence>().on_input_data(*node.input(0)))
        free_reshape(edits, node, context);
    }
  }
  const std::unique_ptr<Model> trial = try_out(edits);
  Analyses analyses(*trial);
  const auto& inference = analyses.get<Inference>();
  const auto& [first, first_axis] = axes.front();
  const Shape shape = inference.of(trial->graph->inputs[first - model.graph->inputs.data()].value).shape;
  if (!shape || !inference.faults().empty() || !is_free((*shape)[first_axis], analyses, inference)) return {};
  redeclare(edits, (*shape)[first_axis], *trial, inference);
  return edits;
}

}  // namespace onnxlint
