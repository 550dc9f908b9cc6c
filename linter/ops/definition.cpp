#include "linter/ops/definition.h"

#include <algorithm>
#include <array>

#include "linter/ops/custom_operators.h"

namespace onnxlint {
namespace {

// Operators that ONNX marked experimental and later deleted from every opset.
constexpr auto removed_experiments =
    std::to_array<std::string_view>({"Affine", "ConstantFill", "Crop", "DynamicSlice", "GRUUnit", "GivenTensorFill",
                                     "ImageScaler", "ParametricSoftplus", "Scale", "ScaledTanh"});

Definition standard_definition(const Schema& schema, bool may_be_outdated) {
  if (!schema.deprecated)
    return {.standing = Standing::standard, .schema = &schema, .may_be_outdated = may_be_outdated};
  // The one deprecated schema that ONNX Runtime still loads.
  return {.standing = Standing::withdrawn, .schema = schema.name == "GroupNormalization" ? &schema : nullptr};
}

// A plugin that knows only part of its domain, or only older versions, proves nothing by what it lacks.
Definition declared_definition(const Operator& op, const CustomDomain& domain) {
  if (op.opset < 1) return {.standing = Standing::custom};
  const bool is_newer = op.opset > domain.version;
  if (const Schema* schema = find_schema(op.domain, op.type, *op.opset, &domain)) {
    return {.standing = Standing::custom, .schema = schema, .may_be_outdated = is_newer};
  }
  if (!domain.is_complete || is_newer) return {.standing = Standing::custom};
  return {.standing = schema_history(op.domain, op.type, &domain).empty() ? Standing::unknown : Standing::not_yet};
}

}  // namespace

Definition definition_of(const Operator& op) {
  if (op.type.empty()) return {.standing = Standing::unknown};
  const std::optional<std::int64_t> newest = newest_opset(op.domain);
  const bool beyond_this_build = newest && op.opset > newest;
  // A standard operator outranks a model's function of the same name.
  if (const Schema* schema = newest && op.opset ? find_schema(op.domain, op.type, *op.opset) : nullptr) {
    return standard_definition(*schema, beyond_this_build);
  }
  if (op.function) return {.standing = Standing::local_function};
  if (op.custom) return declared_definition(op, *op.custom);

  const std::vector<const RuntimeOperator*> forms = runtime_forms(op);
  const RuntimeOperator* runtime = forms.empty() ? nullptr : forms.front();
  if (!newest) return {.standing = Standing::custom, .runtime = runtime};
  if (standard_domain_of(op.type) == op.domain) {
    return {.standing = op.opset ? Standing::not_yet : Standing::not_imported, .runtime = runtime};
  }
  if (op.domain.empty() && std::ranges::find(removed_experiments, op.type) != removed_experiments.end()) {
    return {.standing = Standing::withdrawn, .runtime = runtime};
  }
  // Preview operators appear without a new opset number.
  const bool may_be_new = beyond_this_build || op.domain.starts_with("ai.onnx.preview");
  return {.standing = may_be_new && !runtime ? Standing::maybe_new : Standing::unknown, .runtime = runtime};
}

const Attribute* attribute_or_default(const Node& node, const Schema* schema, std::string_view name) {
  if (const Attribute* given = node.attribute(name)) return given;
  const AttributeSpec* spec = schema ? schema->attribute(name) : nullptr;
  return spec ? spec->default_value : nullptr;
}

}  // namespace onnxlint
