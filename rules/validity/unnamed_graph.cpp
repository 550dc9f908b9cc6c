#include "linter/edit/edits.h"
#include "linter/edit/fields.h"
#include "linter/engine/context.h"

namespace onnxlint::rules::unnamed_graph {
namespace {

void check(const Graph& graph, Context& context) {
  if (!graph.name.empty() || graph.role == GraphRole::function_body) return;
  const std::string_view name = graph.attribute.empty() ? "main" : graph.attribute;
  context.report(graph, "{} has no name", graph)
      .subject(graph.path())
      .help("set the graph's `name` to any text")
      .fix(fmt::format("name the graph {}", quote(name)),
           [&](Edits& edits) { edits.set(graph.place, field::graph::name, bytes_field(field::graph::name, name)); })
      .lower_to(graph.owner ? Severity::error : Severity::warning);
}

}  // namespace

extern const Rule rule{
    .id = "unnamed-graph",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A graph without a name.",
            .why = "The standard requires a name, and `onnx.checker` refuses the model. ONNX Runtime accepts an "
                   "unnamed main graph, so that is a warning, but it refuses an unnamed subgraph.",
            .remedy = "Set `graph.name`. Any text will do, and it need not be unique.",
            .fix = "Safe: names it `main`, or after the attribute that holds it.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
"" (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::unnamed_graph
