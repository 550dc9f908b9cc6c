#include "linter/engine/report_faults.h"

namespace onnxlint::rules::shape_mismatch {

constexpr std::string_view default_help =
    "correct the shape of that input; if the model's input size was edited after export, export it again";

extern const Rule rule{
    .id = "shape-mismatch",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A node whose inputs have shapes that do not fit.",
            .why = "The node fails on every input: the channels of a `Conv` differ from its weight's, a `Reshape` "
                   "changes the number of elements, two shapes do not broadcast. Many of these pass onnx.checker and "
                   "show only when the model runs.\n\nIt is a warning where that is not certain: in a branch that may "
                   "never run, when the shape rests on a declaration that nothing confirms, or when ONNX Runtime "
                   "tolerates what the specification forbids.",
            .remedy = "The finding gives the shapes. If the model's input size was edited after export, export it "
                      "again at that size.",
            .quiet = "Anything that depends on a size that is unknown. A dynamic size that fits for only one value is "
                     "left to `pinned-dimension`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <float[2] bias = {1, 2}> {
  y = Add(x, bias)
})",
        },
    .check_model = check_faults<FaultKind::shape, default_help>,
};

}  // namespace onnxlint::rules::shape_mismatch
