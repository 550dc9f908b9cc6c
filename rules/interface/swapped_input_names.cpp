#include "linter/engine/context.h"
#include "linter/origin/torch_metadata.h"

namespace onnxlint::rules::swapped_input_names {
namespace {

void check(const Model& model, Context& context) {
  NameMap<const ValueInfo*> by_name;
  for (const ValueInfo& input : model.graph->inputs) by_name[input.name] = &input;
  for (const ValueInfo& input : model.graph->inputs) {
    const ValueInfo* namesake = by_name.get(torch::original_name(input).value_or(input.name));
    if (!namesake || namesake->name == input.name || !input.value->is_required_input()) continue;
    const bool is_mutual = torch::original_name(*namesake) == input.name;
    if (is_mutual && namesake < &input) continue;  // Reported with the first of the two.
    Report report =
        is_mutual ? context.report(*input.value, "inputs {} and {} have traded names", input, *namesake)
                  : context.report(*input.value, "input {} is the argument that `forward` calls {}", input, *namesake);
    report.note("what a caller passes as {} goes to the argument {}", input, *namesake)
        .help("list `input_names` in the order of the arguments of `forward`");
  }
}

}  // namespace

extern const Rule rule{
    .id = "swapped-input-names",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "An input bears the name that another input has in Python.",
            .why =
                "`input_names` is matched to the arguments by position. In the wrong order it mislabels them, and if "
                "their shapes agree the model runs and gives wrong results. Only the dynamo exporter records the "
                "original names; a TorchScript export shows no trace of this.",
            .remedy = "List `input_names` in the order of the arguments of `forward`.",
            .quiet = "Inputs that were merely renamed.",
            .example = R"(ir_version: 10 opset_import { version: 20 }
graph {
  name: "g"
  input { name: "right" metadata_props { key: "pkg.torch.onnx.original_node_name" value: "left" } }
  input { name: "left" metadata_props { key: "pkg.torch.onnx.original_node_name" value: "right" } }
  node { op_type: "Sub" input: ["right", "left"] output: "y" }
  output { name: "y" }
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::swapped_input_names
