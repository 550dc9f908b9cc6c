#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/engine/context.h"
#include "linter/model/name_map.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::duplicate_node_name {
namespace {

struct Bearers {
  const Node* first = nullptr;
  std::uint32_t count = 0;
  std::uint32_t constants = 0;
};

void rename_all(Edits& edits, std::span<const Node* const> nodes, const FreshNames& names) {
  for (const Node* node : nodes) {
    edits.set(node->place, field::node::name, bytes_field(field::node::name, names.take(node->name)));
  }
}

void check(const Graph& graph, Context& context) {
  NameMap<Bearers> by_name;
  std::vector<const Node*> seconds;
  std::unordered_map<std::string_view, std::vector<const Node*>> later;
  by_name.reserve(graph.nodes.size());
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    if (constexpr std::size_t ahead = 8; i + ahead < graph.nodes.size()) by_name.expect(graph.nodes[i + ahead].name);
    const Node& node = graph.nodes[i];
    if (node.name.empty()) continue;
    Bearers& bearers = by_name[node.name];
    if (++bearers.count == 1) bearers.first = &node;
    if (bearers.count == 2) seconds.push_back(&node);
    if (bearers.count >= 2) later[node.name].push_back(&node);
    if (is_constant_node(&node)) ++bearers.constants;
  }
  for (const Node* second : seconds) {
    const Bearers bearers = by_name.get(second->name);
    const Value* output = bearers.first->first_output();
    Report report = context.report(*second, "{} nodes of {} are named {}", bearers.count, graph, quote(second->name));
    report.subject(second->name)
        .note("the first is a {} node{}", *bearers.first->op, output ? fmt::format(" that writes {}", *output) : "")
        .help("give each node its own name, or none; nothing in the model refers to a node's name")
        .fix(fmt::format("number the nodes named {}", quote(second->name)),
             [&](Edits& edits) { rename_all(edits, later[second->name], context.get<FreshNames>()); });
    if (bearers.count - bearers.constants < 2) {
      report.note("ONNX Runtime overlooks the names of `Constant` nodes").lower_to(Severity::warning);
    }
  }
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
