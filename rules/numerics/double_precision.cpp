#include "linter/analysis/execution.h"
#include "linter/engine/context.h"
#include "linter/structure/dependence.h"

namespace onnxlint::rules::double_precision {
namespace {

bool takes_doubles(const Graph& graph) {
  return std::ranges::any_of(graph.inputs, [](const ValueInfo& input) {
    return input.value->is_required_input() && input.type && input.type->element == ElementType::float64;
  });
}

void check(const Model& model, Context& context) {
  if (takes_doubles(*model.graph)) return;
  const auto& inference = context.get<Inference>();
  const auto is_double = [&](const Value* value) { return inference.of(value).element == ElementType::float64; };
  const Node* first = nullptr;
  std::size_t count = 0;
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      const auto output = std::ranges::find_if(node.outputs, is_double);
      if (output == node.outputs.end() || !context.get<Dependence>().on_input_data(**output)) continue;
      if (!context.get<Execution>().affects_results(node)) continue;
      if (count++ == 0) first = &node;
    }
  }
  if (!first) return;
  Report report = context.report(*first, "{} computes in double precision, though no input is a double", *first);
  if (count > 1) report.note("{} nodes do", count);
  report.help("look for a NumPy array in the exporting code, which is float64 by default, and convert it to float32");
}

}  // namespace

extern const Rule rule{
    .id = "double-precision",
    .category = Category::numerics,
    .severity = Severity::note,
    .on_by_default = false,
    .manual =
        {
            .summary = "A model that takes no doubles computes in double precision.",
            .why = "One float64 constant promotes all that follows it. Doubles are slow on GPUs, and many runtimes "
                   "lack kernels for them. A model gets one finding, at the first such node.",
            .remedy = "Create constants with `dtype=np.float32`, or call `.float()` on them.",
            .quiet = "A model with a double input. Doubles that are computed from constants or shapes alone.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (double[N,3] y) <double scale = {0.5}> {
  wide = Cast<to = 11>(x)
  y = Mul(wide, scale)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::double_precision
