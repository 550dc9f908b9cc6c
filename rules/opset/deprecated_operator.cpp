#include <map>

#include "rules/opset/operator_report.h"

namespace onnxlint::rules::deprecated_operator {
namespace {

std::string_view successor_of(std::string_view type) {
  static const std::map<std::string_view, std::string_view> successors{
      {"Affine", "`Mul` and `Add`"},
      {"ConstantFill", "`ConstantOfShape`"},
      {"Crop", "`Slice`"},
      {"DynamicSlice", "`Slice`"},
      {"GRUUnit", "`GRU`"},
      {"GivenTensorFill", "`Constant`"},
      {"GroupNormalization", "its form of opset 21, which has a scale and a bias for each channel"},
      {"ImageScaler", "`Mul` and `Add`"},
      {"ParametricSoftplus", "`Softplus` between two `Mul` nodes"},
      {"Scale", "`Mul`"},
      {"ScaledTanh", "`Tanh` between two `Mul` nodes"},
      {"Scatter", "`ScatterElements`"},
      {"TreeEnsembleClassifier", "`TreeEnsemble`"},
      {"TreeEnsembleRegressor", "`TreeEnsemble`"},
      {"Upsample", "`Resize`"},
  };
  const auto found = successors.find(type);
  return found == successors.end() ? "its successor" : found->second;
}

void check(const Model& /*model*/, Context& context) {
  for (const Definitions::Usage& usage : context.get<Definitions>().usages(Standing::withdrawn)) {
    const Node& node = *usage.first;
    const Schema* schema = find_schema(node.op->domain, node.op->type, node.op->opset.value_or(0));
    Report report =
        schema ? context.report(node, "{} calls an operator that is deprecated at opset {}", node, *node.op->opset)
               : context.report(node, "{} calls an experimental operator that was removed from ONNX", node);
    report.help("replace it with {}; a current exporter does so by itself", successor_of(node.op->type));
    cover_usage(report, usage, context);
  }
}

}  // namespace

extern const Rule rule{
    .id = "deprecated-operator",
    .category = Category::opset,
    .severity = Severity::error,
    .manual =
        {
            .summary = "An operator that has been withdrawn from the standard.",
            .why = "Runtimes refuse a deprecated operator from the opset that withdraws it. Tools that raise the opset "
                   "number without converting the nodes leave such operators behind. It is a warning where ONNX "
                   "Runtime still runs the node: `GroupNormalization` at opsets 18 to 20, and most early experiments "
                   "before opset 10.",
            .remedy = "Replace it with the successor that the finding names, or export again with a current exporter.",
            .quiet = "An operator at an opset from before it was withdrawn, such as `Upsample` at opset 9.",
            .example = R"(<ir_version: 6, opset_import: ["" : 11]>
g (float[1,3,8,8] x) => (float[1,3,16,16] y) <float[4] scales = {1, 1, 2, 2}> {
  y = Upsample(x, scales)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::deprecated_operator
