#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/engine/context.h"
#include "linter/model/name_index.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::duplicate_node_name {
namespace {

// `nodes` are all that bear one name.
void report(std::span<const Node* const> nodes, Context& context) {
  const Node& second = *nodes[1];
  const Value* output = nodes[0]->first_output();
  Report report =
      context.report(second, "{} nodes of {} are named {}", nodes.size(), *second.graph, quote(second.name));
  report.subject(second.name)
      .note("the first is a {} node{}", *nodes[0]->op, output ? fmt::format(" that writes {}", *output) : "")
      .help("give each node its own name, or none; nothing in the model refers to a node's name");
  report.fix(fmt::format("number the nodes named {}", quote(second.name)), [&](Edits& edits) {
    for (const Node* node : nodes.subspan(1)) {
      edits.set(node->place, field::node::name,
                bytes_field(field::node::name, context.get<FreshNames>().take(node->name)));
    }
  });
  if (std::ssize(nodes) - std::ranges::count_if(nodes, is_constant_node) < 2) {
    report.note("ONNX Runtime overlooks the names of `Constant` nodes").lower_to(Severity::warning);
  }
}

void check(const Graph& graph, Context& context) {
  NameIndex firsts;
  const auto name_of = [&](std::uint32_t index) { return graph.nodes[index].name; };
  std::vector<const Node*> repeated;
  std::unordered_map<const Node*, std::vector<const Node*>> bearers;  // By the first of them.
  firsts.reserve(graph.nodes.size());
  std::vector<NameIndex::Key> keys;
  for (std::uint32_t i = 0; i < graph.nodes.size(); ++i) {
    if (i % NameIndex::batch_size == 0) {
      keys.clear();
      for (const Node& next : graph.nodes.subspan(i) | std::views::take(NameIndex::batch_size)) {
        keys.emplace_back(next.name);
      }
      firsts.expect(keys);
    }
    const Node& node = graph.nodes[i];
    if (node.name.empty()) continue;
    const Node* first = &graph.nodes[firsts.find_or_add(keys[i % NameIndex::batch_size], i, name_of)];
    if (first == &node) continue;
    if (bearers.try_emplace(first, 1, first).second) repeated.push_back(first);
    bearers[first].push_back(&node);
  }
  for (const Node* first : repeated) report(bearers[first], context);
}

}  // namespace

extern const Rule rule{
    .id = "duplicate-node-name",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "Several nodes of one graph have the same name.",
            .why = "ONNX Runtime refuses the model, although `onnx.checker` passes it. It is a warning if all "
                   "but one are `Constant` nodes, whose names ONNX Runtime discards.",
            .remedy = "Rename the nodes, or clear their names.",
            .fix = "Safe: adds `_2`, `_3` and so on to the later ones.",
            .quiet = "Nodes without a name, and nodes in different graphs.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  [layer] hidden = Relu(x)
  [layer] y = Sigmoid(hidden)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::duplicate_node_name
