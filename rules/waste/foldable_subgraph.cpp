#include <ranges>
#include <unordered_set>

#include "linter/analysis/execution.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/dependence.h"
#include "linter/structure/schedule.h"
#include "linter/structure/scopes.h"

namespace onnxlint::rules::foldable_subgraph {
namespace {

// A result this small is worth storing, whatever it was made from.
constexpr std::int64_t small_result = 1 << 10;

std::int64_t bytes_of(const Value* value, const Inference& inference) {
  const Facts& facts = inference.of(value);
  return (facts.count() * bits_of(facts.element)).number().value_or(0) / 8;
}

bool is_foldable(const Node& node, Context& context) {
  const Value* const output = node.first_output();
  // Runtimes look for these nodes to choose integer kernels.
  if (!output || is_constant_node(&node) || has_trait(node, Trait::quantizes | Trait::dequantizes)) return false;
  if (!context.get<Dependence>().is_constant(*output) || !context.get<Execution>().affects_results(node)) return false;
  const auto& inference = context.get<Inference>();
  std::int64_t largest_input = small_result;
  for (const Value* input : node.inputs) largest_input = std::max(largest_input, bytes_of(input, inference));
  return inference.of(output).count().number() && bytes_of(output, inference) <= largest_input;
}

// Nodes that read stored constants and one another, and nothing else.
std::unordered_set<const Node*> find_foldable(const Graph& graph, Context& context) {
  std::unordered_set<const Node*> foldable;
  const auto is_at_hand = [&](const Value* input) {
    return !input || !input->producer || is_constant_node(input->producer) || foldable.contains(input->producer);
  };
  for (const Node* node : context.get<Schedule>().order(graph)) {
    if (std::ranges::all_of(node->inputs, is_at_hand) && is_foldable(*node, context)) foldable.insert(node);
  }
  return foldable;
}

// Takes the nodes that are joined to `start` out of `foldable`.
std::vector<const Node*> take_group(const Node& start, std::unordered_set<const Node*>& foldable) {
  std::vector<const Node*> group;
  const auto take = [&](const Node* node) {
    if (foldable.erase(node) > 0) group.push_back(node);
  };
  take(&start);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < group.size(); ++next) {
    const Node& node = *group[next];
    node.for_each_read([&](const Value& input) { take(input.producer); });
    for (const Value* output : node.outputs) {
      for (const Use& use : output ? output->uses : std::span<const Use>()) take(use.node);
    }
  }
  return group;
}

void check(const Graph& graph, Context& context) {
  if (graph.function) return;
  std::unordered_set<const Node*> foldable = find_foldable(graph, context);
  for (const Node* last : context.get<Schedule>().order(graph) | std::views::reverse) {
    const std::vector<const Node*> group = take_group(*last, foldable);
    if (group.empty()) continue;
    Report report = group.size() == 1
                        ? context.report(*last, "{} reads only constants", *last)
                        : context.report(*last, "{} nodes, ending in {}, read only constants", group.size(), *last);
    report
        .note("{} is the same {} on every run", *last->first_output(),
              context.get<Inference>().of(last->first_output()))
        .help("store the result instead: {}run `onnxscript.optimizer.optimize`",
              context.get<Exporter>().is_pytorch() ? "export with `do_constant_folding=True`, or " : "");
  }
}

}  // namespace

extern const Rule rule{
    .id = "foldable-subgraph",
    .category = Category::waste,
    .severity = Severity::note,
    .on_by_default = false,
    .manual =
        {
            .summary = "Nodes compute a constant from other constants.",
            .why = "ONNX Runtime folds them while it loads the model, which takes time. A runtime that does not "
                   "computes them on every run, and a converter may refuse a weight that is not stored.",
            .remedy = "Run an optimizer over the model, or export with constant folding.",
            .quiet = "`QuantizeLinear` and `DequantizeLinear` of weights, and a node whose result is over 1 KiB and "
                     "larger than its inputs, since folding those would make the file larger.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y) <float[2,2] w = {1, 2, 3, 4}> {
  turned = Transpose(w)
  y = MatMul(x, turned)
})",
        },
    .check_graph = check,
};

}  // namespace onnxlint::rules::foldable_subgraph
