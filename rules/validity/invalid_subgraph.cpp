#include "linter/engine/report_faults.h"

namespace onnxlint::rules::invalid_subgraph {

constexpr std::string_view default_help = "give the subgraph the inputs and outputs that its node needs";

extern const Rule rule{
    .id = "invalid-subgraph",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The body or branch of an `If`, `Loop` or `Scan` does not fit its node.",
            .why = "Values pass between a node and its subgraph by position, so runtimes refuse a subgraph with the "
                   "wrong number of inputs or outputs.",
            .remedy = "Give the subgraph the inputs and outputs that the finding lists.",
            .quiet = "A subgraph that reads outer values by name.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (bool c, float[3] x) => (float[3] y) {
  y = If<then_branch = a (float[3] x) => (float[3] p) { p = Relu(x) },
         else_branch = b () => (float[3] q) { q = Neg(x) }>(c)
})",
        },
    .check_model = check_faults<FaultKind::subgraph, default_help>,
};

}  // namespace onnxlint::rules::invalid_subgraph
