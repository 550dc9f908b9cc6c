#include "linter/engine/context.h"
#include "linter/ops/misspelt_operator.h"
#include "linter/structure/definitions.h"
#include "rules/security/outside_effects.h"

namespace onnxlint::rules::custom_operator {
namespace {

const Option<bool> declared{
    "declared", false,
    "Whether to report the operators that a plugin or the configuration declares. `audit` always does."};

void check(const Model& /*model*/, Context& context) {
  const auto& definitions = context.get<Definitions>();
  for (const Definitions::Usage& usage : definitions.usages(Standing::custom)) {
    const Node& node = *usage.first;
    if (definitions.of(node).runtime || outside_effect(node) || runtime_slip_advice(*node.op)) continue;
    if (definitions.of(node).schema && !context.option(declared)) continue;
    Report report = context.report(node, "{} is a custom operator, whose code is not in the model", *node.op);
    report.subject(qualified_name(*node.op));
    if (usage.count > 1) report.note("{} nodes use it", usage.count);
    report.help("the model runs only with a library that provides it; review that library as you would any other code");
  }
}

}  // namespace

extern const Rule rule{
    .id = "custom-operator",
    .category = Category::security,
    .severity = Severity::note,
    .manual =
        {
            .summary = "An operator needs code from outside the model and the runtime.",
            .why = "Whoever runs the model must load a native library for it, and onnxlint can check neither that code "
                   "nor the operator's use. Each operator gets one finding.",
            .remedy = "Get the library from a source that you trust, or replace the operator with standard ones.",
            .quiet = "The model's own functions, and the operators that are built into ONNX Runtime, such as "
                     "`com.microsoft.Attention`. A slip in the name of one of those is `unknown-operator`. Outside "
                     "`audit`, also the operators that your plugins or configuration declare.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>
g (float[N,3] x) => (float[N,3] y) {
  y = acme.Sharpen(x)
})",
        },
    .options = {&declared},
    .check_model = check,
};

}  // namespace onnxlint::rules::custom_operator
