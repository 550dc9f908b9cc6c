#include "linter/analysis/execution.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/origin/ml_agents.h"
#include "rules/export/dropout_mask.h"

namespace onnxlint::rules::random_operator {
namespace {

void check(const Node& node, Context& context) {
  if (!context.get<Execution>().affects_results(node) || dropout_drawn_by(node, context)) return;
  if (ml_agents::is_policy(context.model())) return;
  Report report = context.report(node, "{} draws random numbers that reach an output", node);
  if (node.attribute("seed"))
    report.note("its `seed` fixes the sequence within one runtime, but each call still draws anew");
  report.help("if results should repeat, switch the sampling off before exporting, or pass the noise in as an input");
}

}  // namespace

extern const Rule rule{
    .id = "random-operator",
    .category = Category::export_,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Randomness reaches an output.",
            .why =
                "The same input gives different results from run to run. Generative models and policies mean that; in "
                "others it is augmentation or exploration noise that was left on.",
            .remedy =
                "Export the deterministic path, such as the mean in place of a sample, or make the noise an input.",
            .quiet = "Random nodes that reach no output, and the sampling of a Unity ML-Agents policy. Dropout, also "
                     "where it is spelled out, is left to `training-mode-operator`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  noise = RandomNormalLike(x)
  y = Add(x, noise)
})",
        },
    .operators = operators_with(Trait::random),
    .check_node = check,
};

}  // namespace onnxlint::rules::random_operator
