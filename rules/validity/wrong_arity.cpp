#include "linter/engine/report_faults.h"

namespace onnxlint::rules::wrong_arity {

constexpr std::string_view default_help = "give the node the inputs and outputs that its operator takes";

extern const Rule rule{
    .id = "wrong-arity",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A node with too few or too many inputs or outputs.",
            .why = "Runtimes refuse the model. If the node is right for another opset, `opset-mismatch` reports it "
                   "instead.",
            .remedy = "Give the node the inputs and outputs that the finding lists. To skip an optional input in the "
                      "middle, pass an empty name.",
            .quiet = "Operators that are not standard, whose signatures change without notice.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = Add(x)
})",
        },
    .check_model = check_faults<FaultKind::arity, default_help>,
};

}  // namespace onnxlint::rules::wrong_arity
