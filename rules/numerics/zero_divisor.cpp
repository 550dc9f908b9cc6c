#include "linter/shapes/inference.h"
#include "linter/structure/liveness.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules::zero_divisor {
namespace {

void check_integers(const Node& node, Context& context) {
  const auto& inference = context.get<Inference>();
  const std::optional<std::vector<std::int64_t>> divisors = inference.integers(node.input(1));
  if (!divisors || std::ranges::find(*divisors, 0) == divisors->end() || !inference.is_reachable(*node.graph)) return;
  Report report = context.report(node, "{} divides integers by {}, which holds a 0", node, *node.input(1));
  report.help("correct the divisor: a division of integers by 0 has no result");
  if (node.graph->role != GraphRole::main) report.note("every run that gets here fails").lower_to(Severity::warning);
}

// `Where(d == 0, 0, x / d)` and `nan_to_num` throw the bad quotients away.
bool is_guarded(const Value* quotient) {
  const auto discards = [](const Use& use) { return use.node->is("Where") || has_trait(*use.node, Trait::tests); };
  return !quotient || (!quotient->is_output && std::ranges::all_of(quotient->uses, discards));
}

void check_floats(const Node& node, const Value* divisor, Context& context) {
  const bool is_root = divisor->producer && divisor->producer->is("Sqrt");
  const ConstantOperand constant = constant_operand(is_root ? divisor->producer->input(0) : divisor, context);
  if (!constant || constant.stats->zeros == 0) return;
  if (!context.get<Liveness>().is_live(node) || is_guarded(node.output(0))) return;

  const TensorStats& stats = *constant.stats;
  const ConstantOperand dividend = constant_operand(node.input(0), context);
  if (stats.count == 1 && dividend && dividend.stats->count == 1) return;  // A way to spell infinity or NaN.
  Report report = context.report(node, "{} divides by {}{}, which {} 0", node, is_root ? "the square root of " : "",
                                 *constant.origin, stats.zeros == stats.count ? "is" : "holds a");
  if (stats.zeros < stats.count) {
    report.note("{} of its {} elements {} 0", stats.zeros, stats.count, stats.zeros == 1 ? "is" : "are");
  }
  report.gist("{} has {} zeros", *constant.origin, stats.zeros)
      .note("the result is infinite or NaN there")
      .help("if it is the deviation of a feature that never varied in training, store 1 there, or add an epsilon")
      .lower_to(Severity::warning);
}

void check(const Node& node, Context& context) {
  const Value* divisor = node.input(node.is("Reciprocal") ? 0 : 1);
  const ElementType type = context.get<Inference>().of(divisor).element;
  if (is_integer(type)) check_integers(node, context);
  if (is_float(type)) check_floats(node, divisor, context);
}

}  // namespace

extern const Rule rule{
    .id = "zero-divisor",
    .category = Category::numerics,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A constant divisor holds a 0.",
            .why = "A division of floats then gives infinity or NaN, which spreads to the outputs, and gets a warning. "
                   "The usual cause is a feature that was constant in training, so that its standard deviation is 0. "
                   "A division of integers fails, and is an error if every run gets there.",
            .remedy = "Replace the 0 with 1, as scikit-learn's `StandardScaler` does, or add an epsilon to the "
                      "divisor.",
            .quiet = "A quotient that only `Where` reads, which can discard the bad elements. One number divided by "
                     "0, as a way to write infinity.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <float[3] deviation = {0.2, 0, 0.3}> {
  y = Div(x, deviation)
})",
        },
    .operators = {"Div", "Mod", "Reciprocal"},
    .check_node = check,
};

}  // namespace onnxlint::rules::zero_divisor
