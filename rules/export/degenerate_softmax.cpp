#include "linter/analysis/execution.h"
#include "linter/analysis/softmax_axes.h"
#include "linter/engine/context.h"
#include "linter/origin/exporter.h"

namespace onnxlint::rules::degenerate_softmax {
namespace {

bool only_passes_on(const Node& node) { return node.is("Identity") || node.is("Cast") || node.is("Dropout"); }

// Attention over a single key gives it all the weight, as it should.
bool weighs_values(const Value* value) {
  const auto multiplies = [](const Use& use) { return use.node->is("MatMul") || use.node->is("Einsum"); };
  const auto keeps_weights = [](const Use& use) {
    const Node& node = *use.node;
    return only_passes_on(node) || node.is("Where") || node.is("Reshape") || node.is("Mul") ||
           node.op->type.ends_with("uantizeLinear");
  };
  for (int steps = 0; value && steps < 8; ++steps) {
    if (std::ranges::any_of(value->uses, multiplies) || (value->is_output && value->graph->function)) return true;
    const auto next = std::ranges::find_if(value->uses, keeps_weights);
    value = next == value->uses.end() ? nullptr : next->node->output(0);
  }
  return false;
}

const Node* earlier_softmax(const Node& node) {
  const Value* value = node.input(0);
  for (int steps = 0; steps < 4 && value && value->producer && only_passes_on(*value->producer); ++steps) {
    value = value->producer->input(0);
  }
  return value && value->producer && value->producer->is("Softmax") ? value->producer : nullptr;
}

void check(const Node& node, Context& context) {
  const auto& definitions = context.get<Definitions>();
  const auto& inference = context.get<Inference>();
  const std::optional<SoftmaxAxes> axes = softmax_axes(node, definitions, inference);
  if (!axes || !node.output(0) || !context.get<Execution>().affects_results(node)) return;

  if (std::ranges::all_of(axes->sizes, [](const Expr& size) { return size.is(1); })) {
    const Dims shape = *inference.of(node.input(0)).shape;
    if (shape.size() >= 3 && weighs_values(node.output(0))) return;
    Report report = context.report(node, "{} works on an axis of size 1, so its result is always {}", node,
                                   node.is("LogSoftmax") ? 0 : 1);
    report.note("{} has shape {}, and the axis is {}", *node.input(0), shape_text(shape), axes->first);
    if (!node.attribute("axis") && definitions.version(node) >= 13)
      report.note("the default axis changed from 1 to -1 at opset 13");
    report.help("set `{}` to the axis of the classes; for a single score, use a sigmoid",
                context.get<Exporter>().choose({.pytorch = "dim", .otherwise = "axis"}));
    return;
  }
  const Node* earlier = node.is("Hardmax") ? nullptr : earlier_softmax(node);
  const std::optional<SoftmaxAxes> earlier_axes =
      earlier ? softmax_axes(*earlier, definitions, inference) : std::nullopt;
  if (!earlier_axes || earlier_axes->first != axes->first || earlier_axes->sizes.size() != axes->sizes.size()) return;
  context.report(node, "{} is applied to probabilities, which flattens them", node)
      .note("{} has already normalised the same axis", *earlier)
      .help("remove one of the two: the model probably ends in a softmax, and the export wrapper adds another");
}

}  // namespace

extern const Rule rule{
    .id = "degenerate-softmax",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A softmax over one element, or one that is applied twice.",
            .why =
                "Over one element the result is a constant, whatever the input. Applied twice, it keeps the order of "
                "the classes, so accuracy looks right, but no confidence can come near 1 and every threshold is wrong.",
            .remedy = "Choose the axis of the classes, or remove the second softmax.",
            .quiet = "Attention over a single key, softmaxes over different axes, and `Softmax` after `LogSoftmax`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,10,1,1] x) => (float[N,10,1,1] y) {
  y = Softmax(x)
})",
        },
    .operators = {"Softmax", "LogSoftmax", "Hardmax"},
    .check_node = check,
};

}  // namespace onnxlint::rules::degenerate_softmax
