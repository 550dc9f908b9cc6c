#include "rules/target/report_problems.h"

namespace onnxlint::rules::target_fallback {

extern const Rule rule{
    .id = "target-fallback",
    .category = Category::target,
    .severity = Severity::note,
    .manual =
        {
            .summary = "A target runs a node on a slower path.",
            .why = "The node goes to the CPU, with a copy each way, or is wrapped in casts, or is expanded into "
                   "several simpler nodes. The results are right, but one such node in the middle of a model can "
                   "cost more than all the others. The rule needs `--target`.",
            .remedy = "If the model is too slow, use a type, an opset or an operator that the target has a kernel for.",
            .fix = "Safe: where the target takes another spelling of the same node, writes that: with explicit "
                   "padding, axes or zero points, without unused outputs, or with an equation in small letters.",
            .quiet = "Arithmetic on shapes and constants, which costs nothing wherever it runs.",
            .example = R"(# target: onnxruntime:1.20
<ir_version: 8, opset_import: ["" : 17]>
g (float16[N,3] x) => (float16[N,3] y) {
  y = Erf(x)
})",
        },
    .check_model = report_problems<targets::ProblemKind::fallback>,
};

}  // namespace onnxlint::rules::target_fallback
