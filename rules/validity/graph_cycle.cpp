#include "linter/engine/context.h"
#include "linter/ops/constant_node.h"
#include "linter/structure/schedule.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::graph_cycle {
namespace {

// The node then means to read the outer value, and `redefined-value` reports it.
bool writes_outer_name(const Node* node) {
  return std::ranges::any_of(node->outputs, [](const Value* output) { return output && hides_outer_value(*output); });
}

void report(Schedule::Cycle cycle, Context& context) {
  // In the direction of the data, from a node chosen by name, so that reordering does not change the finding.
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &Node::label));
  const Node& first = *cycle.front();
  if (cycle.size() == 1) {
    context.report(first, "{} reads its own output", first)
        .help("give the output a new name, and connect the input to the earlier value");
    return;
  }
  constexpr std::size_t most_shown = 8;
  std::string way;
  for (std::size_t i = 0; i < std::min(cycle.size(), most_shown); ++i) way += quote(cycle[i]->label()) + " -> ";
  context.report(first, "{} depends on its own output, through a cycle of {} nodes", first, cycle.size())
      .note("the data flows {}{}{}", way, cycle.size() > most_shown ? "... -> " : "", quote(first.label()))
      .help(
          "connect one of these inputs to an earlier value; state that is fed back needs a `Loop`, or an input and an "
          "output of its own");
}

void check(const Graph& graph, Context& context) {
  for (const Schedule::Cycle& cycle : context.get<Schedule>().cycles(graph)) {
    // `wrong-arity` reports a `Constant` that has an input.
    const bool is_cut = std::ranges::any_of(cycle, [](const Node* node) { return becomes_initializer(*node); });
    if (!is_cut && std::ranges::none_of(cycle, writes_outer_name)) report(cycle, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "graph-cycle",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "Nodes that depend on their own outputs.",
            .why = "No order can run them, so runtimes refuse the model. It often comes of inserting a node and "
                   "then redirecting every reader of the old value to it, the new node included. What a node's "
                   "subgraphs read counts as read by the node.",
            .remedy = "Connect one input on the cycle to the earlier value that was meant.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  sum = Add(x, y)
  y = Relu(sum)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::graph_cycle
