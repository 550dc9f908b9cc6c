#include "linter/edit/edits.h"
#include "linter/engine/context.h"
#include "linter/structure/schedule.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::unsorted_nodes {
namespace {

bool is_written_later(const Value& value, const Node& reader) {
  return value.producer && value.graph == reader.graph && value.producer->id > reader.id && !value.is_redefined &&
         !hides_outer_value(value);
}

void check(const Graph& graph, Context& context) {
  const Node* reader = nullptr;
  const Value* late = nullptr;
  std::size_t count = 0;
  for (const Node& node : graph.nodes) {
    bool is_early = false;
    node.for_each_read([&](const Value& value) {
      if (!is_written_later(value, node)) return;
      is_early = true;
      if (reader && node.label() >= reader->label()) return;
      reader = &node;
      late = &value;
    });
    if (is_early) ++count;
  }
  if (!reader || !context.get<Schedule>().cycles(graph).empty()) return;

  const bool is_captured = std::ranges::find(reader->inputs, late) == reader->inputs.end();
  Report report = context.report(*reader, "the nodes of {} are out of order: {}{} reads {} before it is written", graph,
                                 is_captured ? "a subgraph of " : "", *reader, *late);
  report.subject(graph.path()).note("{} comes later", *late->producer);
  if (count > 1) report.note("{} nodes come too early", count);
  report.help("put each node after those that write its inputs, as `onnx_ir.Graph.sort` does");
  if (graph.role == GraphRole::main) report.lower_to(Severity::warning);
  if (std::ranges::any_of(graph.values, [](const Value* value) {
        return value->is_redefined || (value->producer && value->shadows());
      }))
    return;
  report.fix(fmt::format("sort the nodes of {}", graph), [&](Edits& edits) {
    const std::span<const Node* const> order = context.get<Schedule>().order(graph);
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (order[i] != &graph.nodes[i]) edits.substitute(graph.nodes[i].place, order[i]->place);
    }
  });
}

}  // namespace

extern const Rule rule{
    .id = "unsorted-nodes",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A node comes before the node that writes its input.",
            .why = "The standard requires a topological order, and `onnx.checker` and many runtimes insist on "
                   "it. ONNX Runtime sorts the main graph itself, so there it is a warning. It refuses an "
                   "unsorted subgraph or function. Each graph gets one finding.",
            .remedy = "Insert a new node before its first reader rather than at the end, or sort the graph "
                      "afterwards.",
            .fix = "Safe: sorts the nodes. There is none if a name is defined twice, since the order then decides what "
                   "it means.",
            .quiet = "A graph with a cycle, which no order can mend: `graph-cycle` reports it.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = Sigmoid(hidden)
  hidden = Relu(x)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::unsorted_nodes
