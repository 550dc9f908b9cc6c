#include <unordered_set>

#include "linter/analysis/learned.h"
#include "linter/edit/removal.h"
#include "linter/engine/context.h"
#include "linter/structure/liveness.h"
#include "linter/structure/scopes.h"
#include "linter/structure/stored_tensors.h"
#include "rules/listing.h"

namespace onnxlint::rules::dead_node {
namespace {

struct Branch {
  std::vector<const Node*> nodes;
  std::uint64_t bytes = 0;
};

std::uint64_t attribute_bytes(const Node& node) {
  std::uint64_t bytes = 0;
  for (const Attribute& attribute : node.attributes) {
    for (const Tensor& tensor : attribute.list<Tensor>()) bytes += tensor.stored_size();
  }
  return bytes;
}

// What the branches found so far in a graph hold.
struct Seen {
  std::unordered_set<const Node*> nodes;
  std::unordered_set<const Value*> values;
};

// All dead nodes that are joined to `start` by dead values; none if it is live or already in a branch.
Branch branch_of(const Node& start, const Liveness& liveness, Seen& seen) {
  Branch branch;
  const auto add = [&](const Node* node) {
    if (node && !liveness.is_live(*node) && seen.nodes.insert(node).second) branch.nodes.push_back(node);
  };
  const auto follow = [&](const Value& value) {
    if (liveness.is_live(value) || value.is_required_input() || !seen.values.insert(&value).second) return;
    branch.bytes += stored_size(value);
    add(enclosing_node(*start.graph, value.producer));
    for (const Use& use : value.uses) add(enclosing_node(*start.graph, use.node));
  };
  add(&start);
  for (std::size_t next = 0; next < branch.nodes.size(); ++next) {
    const Node& node = *branch.nodes[next];
    branch.bytes += attribute_bytes(node);
    node.for_each_read(follow);
    for (const Value* output : node.outputs) {
      if (output) follow(*output);
    }
  }
  return branch;
}

bool is_end(const Node& node) {
  return std::ranges::all_of(node.outputs, [](const Value* output) { return !output || output->uses.empty(); });
}

std::string quoted_label(const Node* node) { return quote(node->label()); }

// `what` names the nodes.
void offer_removal(Report& report, std::span<const Node* const> nodes, const std::string& what, Context& context) {
  if (!may_remove_values(context.model())) return;
  const auto remove = [&](Edits& edits) {
    remove_nodes(edits, nodes, context.get<Annotations>());
    for (const Node* node : nodes) edits.touch(node->label());
  };
  if (may_be_trained(nodes, context.model(), context.get<Liveness>())) {
    report.unsafe_fix(
        fmt::format("remove {}; what {} learned is lost", what, nodes.size() == 1 ? "it may have" : "they may have"),
        remove);
  } else {
    report.fix("remove " + what, remove);
  }
}

void report(Branch branch, Context& context) {
  // Chosen by name, so that the finding stays the same when nodes are reordered.
  const Node& end = **std::ranges::min_element(
      branch.nodes, {}, [](const Node* node) { return std::pair(!is_end(*node), node->label()); });
  Report report = branch.nodes.size() == 1 ? context.report(end, "{} reaches no output", end)
                                           : context.report(end, "a branch of {}, ending in {}, reaches no output",
                                                            count_of(branch.nodes.size(), "node"), end);
  if (with_readers(*end.graph, branch.nodes, context.get<Liveness>())) {
    offer_removal(
        report, branch.nodes,
        branch.nodes.size() == 1 ? in_words(end) : fmt::format("the {} nodes that end in {}", branch.nodes.size(), end),
        context);
  }
  std::erase(branch.nodes, &end);
  std::ranges::sort(branch.nodes, {}, &Node::id);
  if (!branch.nodes.empty()) report.note("it also holds {}", listed_as(branch.nodes, quoted_label));
  if (branch.bytes > 0) report.note("its weights and constants waste {}", byte_size(branch.bytes));
  report.help("remove it, as `onnx.utils.extract_model` does; if its result is wanted, add {} to the outputs",
              *end.first_output());
}

void report_leftovers(std::vector<const Node*> constants, Context& context) {
  std::ranges::stable_sort(constants, {}, &Node::label);
  const Node& first = *constants.front();
  Report report = context.report(first, "{} reaches no output", first);
  note_others(report, constants, quoted_label);
  report.help("remove {}; scalars and shapes are no layer's weights", constants.size() == 1 ? "it" : "them")
      .lower_to(Severity::note);
  // Those that can go without loss go first.
  const auto may_be_learned = [&](const Node* node) {
    return holding_of(*node, context.model()) != Holding::bookkeeping;
  };
  if (!std::ranges::all_of(constants, may_be_learned)) std::erase_if(constants, may_be_learned);
  offer_removal(
      report, constants,
      constants.size() == 1 ? in_words(*constants.front()) : fmt::format("{} `Constant` nodes", constants.size()),
      context);
}

void check(const Model& model, Context& context) {
  const auto& liveness = context.get<Liveness>();
  std::vector<const Node*> leftovers;
  for (const Graph* graph : model.graphs) {
    if (!liveness.is_live(*graph) || graph->root().role == GraphRole::training) continue;
    Seen seen;
    for (const Node& node : graph->nodes) {
      if (liveness.is_live(node)) continue;
      if (is_constant_node(&node) && is_end(node) && holding_of(node, model) != Holding::weights) {
        leftovers.push_back(&node);
        continue;
      }
      Branch branch = branch_of(node, liveness, seen);
      // A branch without an end feeds a live call whose function ignores that argument, and cannot simply be removed.
      if (std::ranges::any_of(branch.nodes, [](const Node* member) { return is_end(*member); }))
        report(std::move(branch), context);
    }
  }
  if (!leftovers.empty()) report_leftovers(std::move(leftovers), context);
}

}  // namespace

extern const Rule rule{
    .id = "dead-node",
    .category = Category::waste,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "Nodes whose results reach no output.",
            .why =
                "ONNX Runtime still runs them, so they cost time on every call, and their weights cost memory. They "
                "are what is left when a model is cut down by replacing its outputs. Each dead branch is one finding. "
                "Unread `Constant` nodes that hold scalars and shapes make one note.",
            .remedy = "Remove the branch, for instance with `onnx.utils.extract_model`. If its result was meant to be "
                      "returned, add it to the outputs.",
            .fix = "Removes the branch, and the initializers that only it reads. That is unsafe if it may have learned "
                   "anything, since it may be a forgotten output.",
            .quiet = "A node of which only some outputs are unused, such as the mask of a `Dropout`. While a name is "
                     "undefined or defined twice, nothing is called dead.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] features) {
  features = Relu(x)
  scores = Softmax(features)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::dead_node
