#include "rules/target/report_problems.h"

namespace onnxlint::rules::unsupported_operator {

extern const Rule rule{
    .id = "unsupported-operator",
    .category = Category::target,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A target has no implementation of an operator, at this opset or for this type.",
            .why = "The model is valid ONNX, and yet does not load where it is deployed. One finding covers all "
                   "nodes with the same cause. It is a warning where the target's profile is in doubt, or where an "
                   "optimizer may remove the node. The rule needs `--target`.",
            .remedy =
                "Deploy a release that has it, cast around the node to a type that the target has, or express the "
                "operation in another way. If you register the operator yourself, list it in a profile that "
                "extends the target's.",
            .fix = "Safe: on ONNX Runtime's CPU provider, casts to a wider type around a node that only moves, picks "
                   "or compares elements.",
            .quiet = "Nodes that the target folds, expands, casts for or hands to a fallback, and values whose type is "
                     "unknown.",
            .example = R"(# target: onnxruntime:1.20
<ir_version: 8, opset_import: ["" : 17]>
g (double[N,3] x) => (double[N,3] y) {
  y = Erf(x)
})",
        },
    .check_model = report_problems<targets::ProblemKind::missing_operator>,
};

}  // namespace onnxlint::rules::unsupported_operator
