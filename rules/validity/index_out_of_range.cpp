#include "linter/engine/report_faults.h"

namespace onnxlint::rules::index_out_of_range {
namespace {

void check(const Model& /*model*/, Context& context) {
  report_faults(context, FaultKind::index, "correct the index, or the shape of the input that it addresses");
}

}  // namespace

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
    .check_model = check,
};

}  // namespace onnxlint::rules::index_out_of_range
