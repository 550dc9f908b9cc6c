#include "rules/interface/batch/dynamic_batch.h"

#include <algorithm>

#include "linter/edit/declaration_edits.h"
#include "linter/edit/node_edits.h"
#include "linter/edit/rewrite.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/schedule.h"
#include "rules/interface/batch/sample_flow.h"

namespace onnxlint {
namespace {

// The proof is a second analysis, and a plain `check` pays for it too.
constexpr std::uint32_t most_nodes = 20'000;

// By value id: whether it is computed from the elements of the batch. It only guides the guesses.
std::vector<bool> find_batched(std::span<const BatchAxis> axes, Context& context) {
  std::vector<bool> is_batched(context.model().value_count);
  for (const auto& [input, axis] : axes) is_batched[input->value->id] = true;
  for (const Node* node : context.get<Schedule>().order(*context.model().graph)) {
    for (std::size_t i = 0; i < node->inputs.size(); ++i) {
      if (!node->inputs[i] || !is_batched[node->inputs[i]->id] || ignores_elements(*node, i)) continue;
      for (const Value* output : node->outputs) {
        if (output) is_batched[output->id] = true;
      }
    }
  }
  return is_batched;
}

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
  const Graph& graph = *model.graph;
  if (model.graphs.size() > 1 || model.node_count > most_nodes || !context.get<Inference>().faults().empty()) return {};
  if (std::ranges::any_of(graph.values, &Value::is_redefined)) return {};
  const std::vector<bool> is_batched = find_batched(axes, context);

  const std::string batch = "batch";
  Edits edits(model);
  for (const auto& [input, axis] : axes) {
    if (input->type->kind != TypeKind::tensor) return {};
    name_dimension(edits, *input, axis, batch);
  }
  for (const Node& node : graph.nodes) {
    if (node.is("Reshape") && node.input(0) && is_batched[node.input(0)->id]) free_reshape(edits, node, context);
  }
  const std::unique_ptr<Model> trial = try_out(edits);
  Analyses analyses(*trial);
  const SampleFlow flow(*trial->graph, analyses.get<Definitions>(), analyses.get<Inference>());
  if (!analyses.get<Inference>().faults().empty() || !flow.is_free(batch)) return {};
  flow.redeclare(edits, batch);
  return edits;
}

}  // namespace onnxlint
