#include "linter/analysis/execution.h"
#include "linter/analysis/softmax_axes.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/chains.h"

namespace onnxlint::rules::degenerate_softmax {
namespace {

bool only_passes_on(const Node& node) { return has_trait(node, Trait::copies | Trait::casts) || node.is("Dropout"); }

struct UnchangedValues : ChainStarts {
  explicit UnchangedValues(Analyses& /*analyses*/) : ChainStarts(only_passes_on) {}
};

bool is_returned_by_function(const Value* value) { return value && value->is_output && value->graph->function; }

// Attention over a single key gives it all the weight, as it should. A function's caller may be the one that weighs.
struct Weighings : ChainEnds {
  explicit Weighings(Analyses& analyses) : ChainEnds(analyses, step_at) {}

  static ChainStep step_at(const Use& use, Analyses& /*analyses*/) {
    const Node& node = *use.node;
    if (has_trait(node, Trait::matrix_product) || node.is("Einsum")) return ChainStep::found;
    const bool keeps_weights = only_passes_on(node) || has_trait(node, Trait::quantizes | Trait::dequantizes) ||
                               node.is("DynamicQuantizeLinear") || node.is("Where") || node.is("Reshape") ||
                               node.is("Mul");
    if (!keeps_weights) return ChainStep::stop;
    return is_returned_by_function(node.output(0)) ? ChainStep::found : ChainStep::pass;
  }
};

bool weighs_values(const Value* weights, Context& context) {
  return is_returned_by_function(weights) || context.get<Weighings>().of(weights);
}

const Node* earlier_softmax(const Node& node, Context& context) {
  const Value* value = context.get<UnchangedValues>().of(node.input(0));
  return value && value->producer && value->producer->is("Softmax") ? value->producer : nullptr;
}

void check(const Node& node, Context& context) {
  const auto& definitions = context.get<Definitions>();
  const auto& inference = context.get<Inference>();
  const std::optional<SoftmaxAxes> axes = softmax_axes(node, definitions, inference);
  if (!axes || !node.output(0) || !context.get<Execution>().affects_results(node)) return;

  if (std::ranges::all_of(axes->sizes, [](const Expr& size) { return size.is(1); })) {
    const Dims shape = *inference.of(node.input(0)).shape;
    if (shape.size() >= 3 && weighs_values(node.output(0), context)) return;
    Report report = context.report(node, "{} works on an axis of size 1, so its result is always {}", node,
                                   node.is("LogSoftmax") ? 0 : 1);
    report.note("{} has shape {}, and the axis is {}", *node.input(0), shape_text(shape), axes->first);
    if (!node.attribute("axis") && definitions.version(node) >= 13)
      report.note("the default axis changed from 1 to -1 at opset 13");
    report.help("set `{}` to the axis of the classes; for a single score, use a sigmoid",
                context.choose({.pytorch = "dim", .otherwise = "axis"}));
    return;
  }
  const Node* earlier = node.is("Hardmax") ? nullptr : earlier_softmax(node, context);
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
    .operators = operators_with(Trait::softmax),
    .check_node = check,
};

}  // namespace onnxlint::rules::degenerate_softmax
