#include "linter/structure/definitions.h"
#include "linter/structure/liveness.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules::invalid_variance {
namespace {

constexpr std::string_view repair =
    "export from a checkpoint whose running statistics are sound, with a larger `eps` "
    "if a variance is 0";

// In single precision, as runtimes add them.
float least_sum(const TensorStats& variance, double epsilon) {
  return static_cast<float>(variance.min) + static_cast<float>(epsilon);
}

void check_batch_normalization(const Node& node, Context& context) {
  const ConstantOperand variance = constant_operand(node.input(4), context);
  if (!variance || variance.stats->finite == 0) return;
  const auto& definitions = context.get<Definitions>();
  const Attribute* given = attribute_or_default(node, definitions.of(node).schema, "epsilon");
  const std::optional<float> epsilon = given ? given->real() : std::nullopt;
  if (!epsilon || least_sum(*variance.stats, *epsilon) > 0) return;
  const bool uses_batch_statistics = definitions.integer(node, "training_mode").value_or(0) != 0 || node.output(1);
  if (uses_batch_statistics || !context.get<Liveness>().is_live(node)) return;

  Report report = context.report(node, "{} has a variance of {:g} in {}, so some channels become NaN or infinite", node,
                                 variance.stats->min, *variance.origin);
  report.note("it divides by the square root of the variance plus `epsilon`, which is {:g}", *epsilon)
      .gist("{} is too small", *variance.origin);
  const ConstantOperand mean = constant_operand(node.input(3), context);
  if (mean && mean.stats->min > 0 && variance.stats->min < 0) {
    report.note("its mean {} is all positive, as a variance would be", *mean.origin)
        .help("the last two inputs look swapped: the order is input, scale, bias, mean, variance");
  } else {
    report.help("{}", repair);
  }
}

// Some converters spell the normalisation out.
void check_square_root(const Node& node, Context& context) {
  const Node* sum = node.input(0) ? node.input(0)->producer : nullptr;
  if (!sum || !sum->is("Add")) return;
  ConstantOperand variance = constant_operand(sum->input(0), context);
  if (!variance) return;
  ConstantOperand epsilon = constant_operand(sum->input(1), context);
  if (!epsilon) return;
  if (variance.stats->count == 1) std::swap(variance, epsilon);
  if (epsilon.stats->count != 1 || variance.stats->count == 1 || least_sum(*variance.stats, epsilon.stats->min) >= 0 ||
      !context.get<Liveness>().is_live(node)) {
    return;
  }
  context
      .report(node, "{} takes the square root of a variance of {:g} in {}, so some channels become NaN", node,
              variance.stats->min, *variance.origin)
      .note("only {:g} is added to it first", epsilon.stats->min)
      .gist("{} is too small", *variance.origin)
      .help("{}", repair);
}

void check(const Node& node, Context& context) {
  (node.is("Sqrt") ? check_square_root : check_batch_normalization)(node, context);
}

}  // namespace

extern const Rule rule{
    .id = "invalid-variance",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A normalisation has a stored variance that, with its epsilon, is not positive.",
            .why = "`BatchNormalization` divides by the square root of `var + epsilon`, so the channel becomes NaN or "
                   "infinite for every input. The usual cause is a script that wired the mean and the variance the "
                   "wrong way round.",
            .remedy = "Pass the inputs as input, scale, bias, mean, variance. If they are in order, the checkpoint is "
                      "damaged.",
            .quiet = "A variance just below 0 that `epsilon` makes up for, as in a dead channel of a converted model.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] x) => (float[N,2] y)
  <float[2] scale = {1, 1}, float[2] bias = {0, 0}, float[2] mean = {-0.4, 0.1}, float[2] var = {0.9, 1.2}> {
  y = BatchNormalization(x, scale, bias, var, mean)
})",
        },
    .operators = {"BatchNormalization", "Sqrt"},
    .check_node = check,
};

}  // namespace onnxlint::rules::invalid_variance
