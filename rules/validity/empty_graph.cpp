#include "linter/engine/context.h"

namespace onnxlint::rules::empty_graph {
namespace {

void check(const Model& model, Context& context) {
  const Graph& graph = *model.graph;
  constexpr std::string_view advice = "export it again; if it was cut from a larger model, check the names of the cut";
  if (graph.outputs.empty()) {
    if (graph.nodes.empty()) {
      context.report(graph, "the main graph has no nodes and no outputs").help("{}", advice);
    } else {
      context.report(graph, "the main graph has {} but no outputs", count_of(graph.nodes.size(), "node"))
          .help("add the values that it should return to `graph.output`");
    }
    return;
  }
  if (!graph.nodes.empty()) return;
  std::vector<std::string> missing;
  for (const ValueInfo& output : graph.outputs) {
    if (!output.value->is_defined()) missing.push_back(in_words(output));
  }
  if (!missing.empty()) {
    context.report(graph, "the main graph has no nodes, so nothing writes {}", listed(missing)).help("{}", advice);
  } else if (std::ranges::any_of(graph.outputs, [](const ValueInfo& output) { return output.value->input; })) {
    context.report(graph, "the main graph has no nodes, and only hands back its inputs")
        .help("{}", advice)
        .lower_to(Severity::warning);
  }
}

}  // namespace

extern const Rule rule{
    .id = "empty-graph",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The main graph has no outputs or no nodes.",
            .why = "Nothing can be asked of a model without outputs. One without nodes is what a failed "
                   "conversion or a wrong cut leaves; that is a warning if it still runs, by returning its "
                   "inputs.",
            .remedy = "Export the model again, or add its results to `graph.output`.",
            .quiet = "A subgraph without nodes, which may hand on its inputs. A graph that returns only "
                     "initializers is left to `constant-output`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => () {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::empty_graph
