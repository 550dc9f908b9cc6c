#include "rules/target/report_problems.h"

namespace onnxlint::rules::unsupported_usage {

extern const Rule rule{
    .id = "unsupported-usage",
    .category = Category::target,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A target has the operator, but refuses or misreads this use of it.",
            .why = "Kernels often cover only some attribute values, ranks or input shapes, and converters need some "
                   "inputs to be constants. The model then fails to load, fails when it runs or, at worst, is "
                   "converted into one that computes something else. It is a warning where the target's profile is "
                   "in doubt, or where the node may never run. The rule needs `--target`."
                   "\n\nWith a target of ONNX Runtime, it also reports what that release's optimizer is known to "
                   "break, and names the next release that is right. Most of those faults are in the fusion of "
                   "normalizations, of quantized products, of a `Pad` before a pool and of a `Transpose`. The list "
                   "is not complete, and covers only the CPU provider on x86-64 Linux. One that depends on the "
                   "data, or on whether the nodes are fused, is a warning. If you run with optimizations off, "
                   "accept it with `[[allow]]`.",
            .remedy = "The finding names the value at fault, and what the target takes in its place.",
            .fix = "Safe: where the target takes another spelling of the same node, writes that: with explicit "
                   "padding, axes or zero points, without unused outputs, or with an equation in small letters.",
            .quiet = "Restrictions that depend on a shape or value that is not known.",
            .example = R"(# target: onnxruntime:1.20
<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3,8,8] x) => (float[N,3,11,11] y) {
  y = MaxPool<kernel_shape = [2, 2], pads = [2, 2, 2, 2]>(x)
})",
        },
    .check_model = report_problems<targets::ProblemKind::usage>,
};

}  // namespace onnxlint::rules::unsupported_usage
