#include "linter/analysis/execution.h"
#include "linter/axes/scrambles.h"
#include "linter/engine/context.h"
#include "linter/structure/dependence.h"
#include "linter/structure/schedule.h"
#include "rules/export/batch_faults.h"
#include "rules/listing.h"

namespace onnxlint::rules::scrambled_axes {
namespace {

void report_interleaving(const BatchFault& fault, Context& context) {
  const Node& node = *fault.placement.origin;
  const auto& inference = context.get<Inference>();
  const bool is_batch_first =
      std::ranges::all_of(fault.batch.flow.inputs(), [](const auto& at) { return at.second == 0; });
  if (!fault.placement.holds_samples() || !is_batch_first || !inference.of(node.input(0)).shape) return;
  Report report =
      context.report(node, "{} flattens {} behind other axes, so the rows of different samples are interleaved", node,
                     fault.batch.in_words());
  report.note("{} has shape {}", *node.input(0), shape_text(*inference.of(node.input(0)).shape));
  note_outputs(report, fault.outputs);
  report.advise({.pytorch = "keep the batch first in the `permute` before the `reshape`",
                 .otherwise = "keep the batch first in the `Transpose` before it"});
}

void report_scrambles(const Model& model, Context& context) {
  if (std::ranges::count(model.operators, "Reshape", &Operator::type) == 0) return;
  const auto& inference = context.get<Inference>();
  std::vector<const Node*> nodes;
  axes::Scramble first;
  axes::MergeOrders orders;
  for (const Graph* graph : model.graphs) {
    for (const Node* node : context.get<Schedule>().order(*graph)) {
      if (!node->is("Reshape") && !node->is("Flatten")) continue;
      model.progress->reach(*node);
      std::optional<axes::Scramble> scramble = axes::scramble_at(*node, inference);
      if (!scramble) scramble = orders.swap_at(*node, inference);
      orders.add(*node, inference);
      if (!scramble || !context.get<Execution>().affects_results(*node) ||
          !context.get<Dependence>().on_input_data(*scramble->before))
        continue;
      if (nodes.empty()) first = *scramble;
      nodes.push_back(node);
    }
  }
  if (nodes.empty()) return;
  // Each layer repeats the fault of one line.
  const Node& node = *nodes.front();
  const auto& [before, size] = first;
  Report report =
      context.report(node, "{} turns {} into {} without moving any element, which scrambles the axis of size {}", node,
                     shape_text(*inference.of(before).shape), shape_text(*inference.of(node.output(0)).shape), size);
  if (before != node.input(0)) report.note("the first shape is that of {}", *before);
  note_others(report, nodes, pointee_in_words);
  report.advise({.pytorch = "move axes with `permute` or `transpose`; `view` and `reshape` only merge and split them",
                 .tensorflow = "move axes with `tf.transpose`; `tf.reshape` only merges and splits them",
                 .otherwise = "move axes with `Transpose`; `Reshape` only merges and splits them"});
}

void check(const Model& model, Context& context) {
  report_scrambles(model, context);
  for_each_batch(context, [&](const axes::Batching::Batch& batch) {
    for (const BatchFault& fault : faults_of(batch, context)) report_interleaving(fault, context);
  });
}

}  // namespace

extern const Rule rule{
    .id = "scrambled-axes",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A `Reshape` puts axes in another order, which only a `Transpose` can do.",
            .why = "The result has the right shape and the wrong elements in it: channels are read as pixels, or heads "
                   "as tokens. Flattening the batch behind other axes likewise interleaves the rows of its samples.",
            .remedy = "Transpose first, and reshape only to merge or split neighbouring axes. If the model was trained "
                      "with this `Reshape`, its weights depend on it: keep it, or train again.",
            .quiet = "Fixed sizes that can be read as a split and a merge, a `Reshape` that the next one undoes, and "
                     "the shift of relative attention."
                     " The fault cannot be seen where the two axes have the same fixed size.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,3,width] x) => (float[batch,width,3] y) <int64[3] shape = {0,-1,3}> {
  y = Reshape(x, shape)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::scrambled_axes
