#include <numeric>

#include "linter/analysis/execution.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/definitions.h"

namespace onnxlint::rules::no_op_node {
namespace {

using Reason = std::optional<std::string>;

bool keeps_shape(const Facts& input, const Facts& output) {
  return input.rank() && output.rank() && !input.is_assumed && !output.is_assumed &&
         std::ranges::equal(*input.shape, *output.shape, &Expr::is);
}

template <class T>
bool all_are(const std::optional<std::vector<T>>& items, T value) {
  return items && std::ranges::all_of(*items, [&](T item) { return item == value; });
}

Reason neutral_operand(const Node& node, const Inference& inference) {
  const bool is_additive = node.is("Add") || node.is("Sub");
  const bool commutes = node.is("Add") || node.is("Mul");
  for (std::size_t side = commutes ? 0 : 1; side < 2; ++side) {
    const Value* const operand = node.input(side);
    // A whole tensor of zeros or ones is a parameter that training has not moved yet.
    if (!operand || !inference.of(operand).count().is(1)) continue;
    if (all_are(inference.reals(operand), is_additive ? 0.0 : 1.0) &&
        keeps_shape(inference.of(node.input(1 - side)), inference.of(node.output(0)))) {
      return fmt::format("{} is {}", *operand, is_additive ? 0 : 1);
    }
  }
  return std::nullopt;
}

std::vector<std::int64_t> permutation_of(const Node& node, std::size_t rank) {
  if (const Attribute* const given = node.attribute("perm")) {
    return {given->list<std::int64_t>().begin(), given->list<std::int64_t>().end()};
  }
  std::vector<std::int64_t> reversed(rank);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return reversed;
}

Reason idle_transpose(const Node& node, const Inference& inference) {
  const std::optional<std::size_t> rank = inference.of(node.output(0)).rank();
  if (!rank) return std::nullopt;
  std::vector<std::int64_t> order = permutation_of(node, *rank);
  if (order.size() != rank) return std::nullopt;
  if (std::ranges::is_sorted(order)) return "it keeps every axis in its place";
  const Node* const before = node.input(0)->producer;
  if (!before || !before->is("Transpose") || !inference.of(before->output(0)).rank()) return std::nullopt;
  const std::vector<std::int64_t> first = permutation_of(*before, *rank);
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    const auto from = static_cast<std::size_t>(order[axis]);
    if (from >= first.size() || std::cmp_not_equal(first[from], axis)) return std::nullopt;
  }
  return fmt::format("it only undoes {}", *before);
}

bool is_switched_off(const Node& dropout, Context& context) {
  const Value* const mask = dropout.output(1);
  if (mask && (mask->is_output || !mask->uses.empty())) return false;
  if (context.get<Definitions>().version(dropout) < 7)
    return context.get<Definitions>().integer(dropout, "is_test") == 1;
  return !dropout.input(2) || all_are(context.get<Inference>().integers(dropout.input(2)), std::int64_t{0});
}

Reason why_idle(const Node& node, Context& context) {
  const auto& inference = context.get<Inference>();
  const Facts& input = inference.of(node.input(0));
  const Facts& output = inference.of(node.output(0));
  const auto when = [](bool holds, std::string reason) { return holds ? Reason(std::move(reason)) : std::nullopt; };
  if (node.is("Identity")) return "it only renames its input";
  if (node.is("Dropout")) return when(is_switched_off(node, context), "it is switched off");
  if (node.is("Transpose")) return idle_transpose(node, inference);
  if (node.is("Concat")) return when(node.inputs.size() == 1, "it has only one input");
  if (node.is("Split")) return when(node.outputs.size() == 1, "it has only one output");
  if (has_trait(node, Trait::casts)) {
    return when(input.has_type() && input.element == output.element,
                fmt::format("its input is {} already", input.element));
  }
  if (node.is("Pad")) {
    const auto pads = inference.list(node, "pads", 1);
    return when(pads && !pads->empty() && all_are(pads, std::int64_t{0}), "all its pads are 0");
  }
  if (node.is("Slice")) {
    const bool goes_forward = !node.input(4) || all_are(inference.integers(node.input(4)), std::int64_t{1});
    return when(goes_forward && keeps_shape(input, output), "it takes all of its input");
  }
  if (node.is("Reshape") || node.is("Flatten") || node.is("Expand") || node.is("Tile")) {
    return keeps_shape(input, output) ? Reason(fmt::format("its input is {} already", shape_text(*input.shape)))
                                      : std::nullopt;
  }
  return neutral_operand(node, inference);
}

void check(const Node& node, Context& context) {
  if (!node.input(0) || !node.output(0) || !context.get<Execution>().affects_results(node)) return;
  // An output needs a node to write it, and a function's nodes may do more in another call.
  if (node.output(0)->is_output || node.graph->function) return;
  const Reason reason = why_idle(node, context);
  if (!reason) return;
  context.report(node, "{} changes nothing: {}", node, *reason)
      .help("remove it with an optimizer, such as `onnxscript.optimizer.optimize`");
}

}  // namespace

extern const Rule rule{
    .id = "no-op-node",
    .category = Category::waste,
    .severity = Severity::note,
    .on_by_default = false,
    .manual =
        {
            .summary = "A node passes its input on as it is.",
            .why = "ONNX Runtime removes most such nodes while it loads the model. A simpler runtime copies the tensor "
                   "for each, or refuses the operator.",
            .remedy = "Run an optimizer over the model, or export with `optimize=True`.",
            .quiet = "A node that writes an output of its graph, and the nodes of functions.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  same = Cast<to = 1>(x)
  y = Relu(same)
})",
        },
    .operators = {"Identity", "Dropout", "Transpose", "Concat", "Split", "Cast", "CastLike", "Pad", "Slice", "Reshape",
                  "Flatten", "Expand", "Tile", "Add", "Sub", "Mul", "Div", "Pow"},
    .check_node = check,
};

}  // namespace onnxlint::rules::no_op_node
