#include "linter/analysis/execution.h"
#include "linter/analysis/softmax_axes.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"

namespace onnxlint::rules::opset_sensitive_operator {
namespace {

// The IR version that was released together with opset 13.
constexpr std::int64_t ir_of_opset_13 = 7;

// An unnamed dimension may be one that is always 1.
bool exceeds_one(const Expr& size, const Inference& inference) {
  const auto is_named = [&](const Expr& symbol) { return inference.origin_of(symbol).is_named; };
  return size.number() > 1 || (is_unbounded(size) && std::ranges::all_of(symbols_in(size), is_named));
}

// A softmax keeps the order of its elements, over whichever axes it works.
bool is_only_ranked(const Node& node) {
  const Value* result = node.output(0);
  return result && !result->is_output && !node.is("Hardmax") &&
         std::ranges::all_of(result->uses, [](const Use& use) { return use.node->is("ArgMax"); });
}

void check_softmax(const Node& node, Context& context) {
  const auto& definitions = context.get<Definitions>();
  const auto& inference = context.get<Inference>();
  const std::optional<SoftmaxAxes> axes = softmax_axes(node, definitions, inference);
  if (!axes) return;
  const Dims shape = *inference.of(node.input(0)).shape;
  if (std::ranges::any_of(axes->sizes.subspan(1), [&](const Expr& size) { return exceeds_one(size, inference); })) {
    Report report = context.report(node, "{} normalises over axes {} to {} together, as opsets before 13 define it",
                                   node, axes->first, shape.size() - 1);
    report
        .note("{} has shape {}; from opset 13 on, the same node would use axis {} alone", *node.input(0),
              shape_text(shape), axes->first)
        .help("if only that axis was meant, export again at opset 13 or later");
    // Over the positions of one map, as for a heatmap, the joint softmax is what people mean.
    const bool mixes_classes = axes->first == 1 && exceeds_one(axes->sizes.front(), inference);
    if (!mixes_classes || is_only_ranked(node)) report.lower_to(Severity::note);
    return;
  }
  const bool seems_raised = definitions.version(node) >= 13 && context.model().ir_version < ir_of_opset_13;
  if (!seems_raised || node.attribute("axis") || shape.size() <= 2 || axes->sizes.front().is(1)) return;
  context.report(node, "{} relies on the default axis, which changed from 1 to -1 at opset 13", node)
      .note("the model's IR version, {}, is older than its opset, as if the opset number had been edited",
            context.model().ir_version.value_or(0))
      .help("convert with `onnx.version_converter` or export again; do not edit the opset number")
      .lower_to(Severity::note);
}

void check_resize(const Node& node, Context& context) {
  const auto& definitions = context.get<Definitions>();
  if (definitions.version(node) >= 11 || !definitions.string(node, "mode").value_or("").ends_with("linear")) return;
  context.report(node, "{} interpolates with `asymmetric` coordinates, the only kind before opset 11", node)
      .note("{} pixel centres, so the results differ",
            context.choose(
                {.pytorch = "PyTorch uses", .tensorflow = "TensorFlow 2 uses", .otherwise = "most frameworks use"}))
      .help("export again at opset 11 or later")
      .lower_to(Severity::note);
}

void check_roi_align(const Node& node, Context& context) {
  if (context.get<Definitions>().version(node) < 16 || node.attribute("coordinate_transformation_mode")) return;
  context.report(node, "{} shifts its boxes by half a pixel, which it did not before opset 16", node)
      .note("exporters state `coordinate_transformation_mode`; without it, the node may come from an older opset")
      .help("set it to `output_half_pixel` for the old behaviour, or to `half_pixel` to confirm the new")
      .lower_to(Severity::note);
}

void check(const Node& node, Context& context) {
  if (!context.get<Definitions>().of(node).schema || !context.get<Execution>().affects_results(node)) return;
  if (has_trait(node, Trait::resizes)) {
    check_resize(node, context);
  } else if (node.is("RoiAlign")) {
    check_roi_align(node, context);
  } else {
    check_softmax(node, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "opset-sensitive-operator",
    .category = Category::opset,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A node that means something else at this opset than people expect.",
            .why = "The model is valid, but may not compute what its source did.\n\n"
                   "- Before opset 13, `Softmax`, `LogSoftmax` and `Hardmax` work on all axes from `axis` on; later, "
                   "on that one, and its default is -1, not 1.\n"
                   "- Before opset 11, linear `Resize` and `Upsample` do not align pixel centres.\n"
                   "- From opset 16 on, `RoiAlign` shifts its boxes by half a pixel unless told otherwise.\n\n"
                   "An old softmax on axis 1 that takes in both the classes and the positions after them is a warning, "
                   "since the classes of one position then no longer sum to 1. The rest are notes.",
            .remedy = "Export again at a current opset. To change the opset of a file, use `onnx.version_converter`, "
                      "which rewrites the nodes.",
            .quiet = "An old `Softmax` on the last axis, or on one that only axes of size 1 follow.",
            .example = R"(<ir_version: 7, opset_import: ["" : 12]>
g (float[N,3,8] x) => (float[N,3,8] y) {
  y = Softmax<axis = 1>(x)
})",
        },
    .operators = {"Softmax", "LogSoftmax", "Hardmax", "Resize", "Upsample", "RoiAlign"},
    .check_node = check,
};

}  // namespace onnxlint::rules::opset_sensitive_operator
