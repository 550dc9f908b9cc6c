#include "linter/engine/report_faults.h"
#include "linter/shapes/signature.h"
#include "rules/opset/attribute_to_input.h"
#include "rules/opset/operator_report.h"

namespace onnxlint::rules::opset_mismatch {
namespace {

void check(const Model& /*model*/, Context& context) {
  for (const Definitions::Usage& usage : context.get<Definitions>().usages(Standing::not_yet)) {
    const Operator& op = *usage.first->op;
    if (op.opset < 1) continue;  // `missing-opset-import` reports an import without a version.
    std::vector<const Schema*> versions = schema_history(op.domain, op.type, op.custom);
    const std::int64_t first_opset = versions.front()->since;
    std::erase_if(versions, [](const Schema* schema) { return schema->deprecated; });
    Report report = context.report(*usage.first, "{} needs opset {}, but the model imports {} at opset {}",
                                   *usage.first, first_opset, quote(domain_name(op.domain)), *op.opset);
    report.help("{}", opset_advice(versions));
    cover_usage(report, usage, context);
  }
  report_faults(context, FaultKind::opset, "export again at an opset that has this form of the operator", offer_inputs);
}

}  // namespace

extern const Rule rule{
    .id = "opset-mismatch",
    .category = Category::opset,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An operator, or this form of it, belongs to other opsets than the model imports.",
            .why = "The opset decides which operators exist and which inputs and attributes each takes, so runtimes "
                   "refuse the model. It happens when the opset number is edited, when models are merged, or when a "
                   "tool writes nodes for another opset. It is a warning where ONNX Runtime accepts the node anyway, "
                   "as it does `LayerNormalization` before opset 17.",
            .remedy =
                "Export again at an opset that the finding names, or convert the model with `onnx.version_converter`.",
            .fix = "Unsafe: turns an attribute of an older opset into the input that it has become, such as the `axes` "
                   "of `Unsqueeze`. There is none if another node, such as a `Softmax`, may have changed its meaning "
                   "since that opset.",
            .example = R"(<ir_version: 8, opset_import: ["" : 18]>
g (float[N,3] x) => (float[N,1] y) {
  y = ReduceMean<axes = [1]>(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::opset_mismatch
