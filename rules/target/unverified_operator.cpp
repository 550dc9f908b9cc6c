#include "rules/target/report_problems.h"

namespace onnxlint::rules::unverified_operator {

extern const Rule rule{
    .id = "unverified-operator",
    .category = Category::target,
    .severity = Severity::note,
    .manual =
        {
            .summary = "A target's profile cannot say whether a node runs.",
            .why = "The operator may come from a plugin, or the model is newer than the sources of the profile. A "
                   "pass then says nothing about this node. The rule needs `--target`.",
            .remedy = "Try the model on the target, and record the answer in a profile that extends the target's.",
            .quiet = "Operators that the profile lists as supported or unsupported.",
            .example = R"(# target: onnxruntime:1.20
<ir_version: 8, opset_import: ["" : 17, "com.microsoft.nchwc" : 1]>
g (float[N,8,4,4] x) => (float[N,8,4,4] y) {
  y = com.microsoft.nchwc.ReorderInput(x)
})",
        },
    .check_model = report_problems<targets::ProblemKind::unverified>,
};

}  // namespace onnxlint::rules::unverified_operator
