#include "linter/analysis/execution.h"
#include "linter/edit/node_edits.h"
#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint::rules::ambiguous_squeeze {
namespace {

bool lacks_axes(const Node& node, const Inference& inference) {
  return node.is("Squeeze") && node.output(0) && inference.list(node, "axes", 1) == std::vector<std::int64_t>();
}

// The first axis that goes only at some sizes.
std::optional<std::size_t> ambiguous_axis(const Node& node, const Inference& inference) {
  const Facts& input = inference.of(node.input(0));
  if (!input.rank() || input.is_assumed) return std::nullopt;
  const auto may_be_one = [](const Expr& size) { return size.is_symbolic() && size.is_explicit() && !differ(size, 1); };
  const auto dynamic = std::ranges::find_if(*input.shape, may_be_one);
  if (dynamic == input.shape->end()) return std::nullopt;
  // A Reshape to a target without a 0 does not care which axes are left.
  const auto is_indifferent = [&](const Use& use) {
    const auto target =
        use.node->is("Reshape") && use.input == 0 ? inference.integers(use.node->input(1)) : std::nullopt;
    return target && std::ranges::find(*target, 0) == target->end();
  };
  if (!node.output(0)->is_output && std::ranges::all_of(node.output(0)->uses, is_indifferent)) return std::nullopt;
  return dynamic - input.shape->begin();
}

std::optional<std::vector<Expr>> without_ones(const Node& node, const Inference& inference) {
  if (node.graph->function || !lacks_axes(node, inference) || !ambiguous_axis(node, inference)) return std::nullopt;
  const Dims before = *inference.of(node.input(0)).shape;
  std::vector<Expr> after(before.begin(), before.end());
  return std::erase_if(after, [](const Expr& size) { return size.is(1); }) > 0 ? std::optional(after) : std::nullopt;
}

// The model as it would be with the axes named. Each such node hides the ranks, and so the others, behind it.
struct WithNamedAxes {
  explicit WithNamedAxes(Analyses& analyses) : inference(analyses, without_ones) {
    const auto& now = analyses.get<Inference>();
    is_sound = inference.faults().size() <= now.faults().size() &&
               inference.contradictions().size() <= now.contradictions().size();
  }

  Inference inference;
  bool is_sound = false;  // Otherwise the graph counts on the dynamic axis going too.
};

void check(const Node& node, Context& context) {
  const auto& now = context.get<Inference>();
  if (!lacks_axes(node, now) || !context.get<Execution>().affects_results(node)) return;
  const bool is_hidden = !now.of(node.input(0)).rank() || now.of(node.input(0)).is_assumed;
  if (is_hidden && !context.get<WithNamedAxes>().is_sound) return;
  const Inference& inference = is_hidden ? context.get<WithNamedAxes>().inference : now;
  const std::optional<std::size_t> ambiguous = ambiguous_axis(node, inference);
  if (!ambiguous) return;
  const Dims dims = *inference.of(node.input(0)).shape;
  const std::string dynamic = quote(in_words(dims[*ambiguous]));

  std::vector<std::int64_t> ones;
  for (std::int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    if (dims[axis].is(1)) ones.push_back(axis);
  }
  Report report =
      context.report(node, "{} has no axes, so it also drops axis {} whenever {} is 1", node, *ambiguous, dynamic);
  const std::string axis = ones.empty() ? "dim" : std::to_string(ones.back());
  report.note("{} has shape {}, so the rank of the result varies with the input", *node.input(0), shape_text(dims))
      .help("name the axis to remove{}",
            context.choose({.pytorch = fmt::format(", as in `x.squeeze({})`", axis),
                            .tensorflow = fmt::format(", as in `tf.squeeze(x, axis={})`", axis),
                            .otherwise = " in the node's `axes`"}));
  if (ones.empty() || !context.get<WithNamedAxes>().is_sound) return;
  const auto name_axes = [&](Edits& edits) {
    if (context.get<Definitions>().version(node) < 13) {
      set_attribute(edits, node, "axes", ones);
    } else {
      set_constant_input(edits, node, 1, "axes", Literal::list<std::int64_t>(ElementType::int64, ones),
                         context.get<FreshNames>());
    }
  };
  report.unsafe_fix(
      fmt::format("give {} the axes {}; when {} is 1, that axis now stays", node, list_text(ones), dynamic), name_axes);
}

}  // namespace

extern const Rule rule{
    .id = "ambiguous-squeeze",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A `Squeeze` without axes on a tensor with a dynamic dimension.",
            .why = "It removes every axis that happens to be 1. With a batch of one the batch axis goes too, and the "
                   "nodes or callers after it get a tensor of another rank.",
            .remedy = "Write `x.squeeze(dim)` in place of `x.squeeze()`.",
            .fix = "Unsafe: names the axes that are always 1, if there are any and the rest of the graph fits that.",
            .quiet = "A bare `Squeeze` of a fixed shape, or one whose result is only reshaped.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,3,1] x) => (float[batch,3] y) {
  y = Squeeze(x)
})",
        },
    .operators = {"Squeeze"},
    .check_node = check,
};

}  // namespace onnxlint::rules::ambiguous_squeeze
