#include "linter/engine/report_faults.h"

namespace onnxlint::rules::index_out_of_range {

constexpr std::string_view default_help = "correct the index, or the shape of the input that it addresses";

extern const Rule rule{
    .id = "index-out-of-range",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A constant index or axis that lies outside its tensor.",
            .why = "The node fails, or reads beyond its data. This covers axes, the indices of `Gather` and its "
                   "relatives, the `k` of `TopK`, and the features, nodes and classes that a tree ensemble refers to. "
                   "It is a warning in a branch that may never run.",
            .remedy = "Correct the index, or the shape of the input that it addresses.",
            .quiet = "Indices that are computed from the data, and constant indices into a dynamic axis.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N] y) <int64 column = {3}> {
  y = Gather<axis = 1>(x, column)
})",
        },
    .check_model = check_faults<FaultKind::index, default_help>,
};

}  // namespace onnxlint::rules::index_out_of_range
