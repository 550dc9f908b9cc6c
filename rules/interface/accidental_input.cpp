#include <algorithm>

#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "rules/listing.h"

namespace onnxlint::rules::accidental_input {
namespace {

// `onnx::MatMul_1`, `input.3`, `7`.
bool is_named_by_tracer(std::string_view name) {
  const std::string_view number = name.starts_with("input.") ? name.substr(name.find('.') + 1) : name;
  return name.starts_with("onnx::") ||
         (!number.empty() && number.find_first_not_of("0123456789") == std::string_view::npos);
}

bool is_weight(const Value& value) {
  const auto is_weight_slot = [](const Use& use) {
    const Node& node = *use.node;
    if (node.is("Gather") || node.is("Transpose") || node.is("Add")) return true;  // Embeddings and `nn.Linear`.
    return use.input > 0 && has_trait(node, Trait::layer | Trait::normalizes);
  };
  const std::string_view name = value.name;
  const bool is_parameter = name.ends_with(".weight") || name.ends_with(".bias") || name.ends_with(".running_mean") ||
                            name.ends_with(".running_var");
  // Folding a BatchNormalization into its Conv renames the weights.
  return (is_parameter || name.starts_with("onnx::Conv")) && std::ranges::any_of(value.uses, is_weight_slot);
}

void report_weights(const std::vector<const Value*>& weights, Context& context) {
  context
      .report(*weights.front(), "the caller must supply {}: {}", count_of(weights.size(), "weight"),
              listed_as(weights, pointee_in_words))
      .note("the file holds no values for {}", weights.size() == 1 ? "it" : "them")
      .advise({.pytorch = "export again without `export_params=False`",
               .otherwise = "export again with the weights, as initializers"});
}

void check(const Model& model, Context& context) {
  std::vector<const Value*> weights;
  std::vector<const Value*> unnamed;
  const Value* named = nullptr;
  for (const ValueInfo& input : model.graph->inputs) {
    if (!input.value->is_required_input()) continue;
    if (is_weight(*input.value)) {
      weights.push_back(input.value);
    } else if (!is_named_by_tracer(input.name)) {
      named = input.value;
    } else if (named && (input.name.starts_with("onnx::") || model.producer_name == "pytorch")) {
      unnamed.push_back(input.value);
    }
  }
  if (!weights.empty()) {
    weights.insert(weights.end(), unnamed.begin(), unnamed.end());
    report_weights(weights, context);
    return;
  }
  // The tracer's own name for a first argument is `input`, and then nothing was named.
  if (!named || named->name == "input") return;
  for (const Value* input : unnamed) {
    context.report(*input, "required input {} was named by the tracer, unlike {}", *input, *named)
        .note("a tensor that is the default of an argument becomes an input when the example leaves it out")
        .advise({.pytorch =
                     "if it is meant to be an input, add it to `input_names`; otherwise make it a buffer of the module",
                 .otherwise = "if it is meant to be an input, give it a name; otherwise store it as an initializer"});
  }
}

}  // namespace

extern const Rule rule{
    .id = "accidental-input",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A weight or a default argument that became a required input.",
            .why =
                "Callers are asked for a tensor that they have never heard of. It happens with `export_params=False`, "
                "and when the TorchScript exporter meets an argument whose default is a tensor.",
            .remedy = "Export with the parameters. Register a default tensor as a buffer, or pass it as an example and "
                      "name it in `input_names`.",
            .quiet = "A model in which no input was given a name, and weights that are inputs with an initializer.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,2] image, float[N,2] "onnx::Add_1") => (float[N,2] y) {
  y = Add(image, "onnx::Add_1")
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::accidental_input
