#include <map>

#include "linter/engine/context.h"
#include "linter/structure/stored_tensors.h"

namespace onnxlint::rules::invalid_ir_version {
namespace {

// The features that a model uses and its IR version lacks, each with the version that brought it.
std::map<std::string, int> find_newer_features(const Model& model, std::int64_t declared, Context& context) {
  std::map<std::string, int> features;
  const auto add = [&](int since, std::string_view feature) {
    if (since > declared) features.emplace(feature, since);
  };
  const auto add_element = [&](ElementType type) {
    if (ir_version_of(type) > declared) add(ir_version_of(type), fmt::format("element type `{}`", type));
  };
  const auto add_type = [&](const Type* type) {
    for (; type; type = type->item) {
      add_element(type->element);
      if (type->kind == TypeKind::optional) add(8, "optional types");
      if (type->kind == TypeKind::sparse_tensor) add(8, "sparse tensor types");
    }
  };

  if (!model.opsets.empty()) add(3, "opset imports");
  if (!model.training_infos.empty()) add(7, "`training_info`");
  for (const Function& function : model.functions) {
    add(8, "local functions");
    if (!function.attribute_defaults.empty()) add(9, "default attributes of functions");
    if (!function.overload.empty()) add(10, "function overloads");
  }
  for (const Graph* graph : model.graphs) {
    for (const std::span<const ValueInfo> entries : {graph->inputs, graph->outputs, graph->value_infos}) {
      for (const ValueInfo& entry : entries) add_type(entry.type);
    }
  }
  for (const StoredTensor& stored : context.get<StoredTensors>().all()) {
    if (stored.sparse) add(6, "sparse tensors");
    if (const Tensor* tensor = stored.sparse ? stored.sparse->values : stored.dense) add_element(tensor->type);
  }
  return features;
}

void check(const Model& model, Context& context) {
  const std::int64_t declared = model.ir_version.value_or(0);
  const auto features = find_newer_features(model, std::max<std::int64_t>(declared, 1), context);
  int needed = 3;
  std::vector<std::string> names;
  for (const auto& [feature, since] : features) {
    needed = std::max(needed, since);
    names.push_back(fmt::format("{} (IR {})", feature, since));
  }
  if (declared < 1) {
    Report report = model.ir_version
                        ? context.report(model, "the model has IR version {}, but versions start at 1", declared)
                        : context.report(model, "the model does not state its IR version");
    // Version 3 would require every initializer to be an input.
    report.subject("ir_version").help("set `ir_version` to {} or later", std::max(needed, 4));
    if (model.ir_version) report.lower_to(Severity::warning);
  } else if (!names.empty()) {
    context.report(model, "IR version {} is too old for the model's {}", declared, listed(names))
        .subject("ir_version")
        .help("set `ir_version` to {} or later", needed)
        .lower_to(Severity::warning);
  }
}

}  // namespace

extern const Rule rule{
    .id = "invalid-ir-version",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "The IR version is missing, or too old for a feature that the model uses.",
            .why = "ONNX Runtime refuses a model that states no IR version. One that is too old is a warning: "
                   "ONNX Runtime overlooks it, but other tools go by it, and refuse or ignore what it does not "
                   "include. Quantizers and other editors often add new element types and leave the version as "
                   "it was.",
            .remedy = "Set `model.ir_version` as the finding says.",
            .quiet = "A version newer than this build knows, which `unknown-opset` notes.",
            .example = R"(<ir_version: 2, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::invalid_ir_version
