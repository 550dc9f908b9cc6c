#include "rules/target/report_problems.h"

namespace onnxlint::rules::unsupported_version {

extern const Rule rule{
    .id = "unsupported-version",
    .category = Category::target,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A target does not take the model's IR version or one of its opsets.",
            .why = "Runtimes lag behind the `onnx` package, and refuse a version that they do not know before they "
                   "look at any node. It is a warning where the target's profile is in doubt. The rule needs "
                   "`--target`.",
            .remedy =
                "Deploy the release that the finding names, or export at an older opset. `onnx.helper.make_model` "
                "stamps the newest versions unless it is given `ir_version` and `opset_imports`.",
            .fix = "Safe: lowers the IR version, if the model uses nothing that came later. Opsets are not converted.",
            .quiet = "An old opset whose operators the target still has.",
            .example = R"(# target: onnxruntime:1.16
<ir_version: 10, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = report_problems<targets::ProblemKind::version>,
};

}  // namespace onnxlint::rules::unsupported_version
