#include "linter/diff/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "linter/analysis/learned.h"
#include "linter/analysis/printing.h"
#include "linter/diff/mixing.h"
#include "linter/diff/quantized_weights.h"
#include "linter/load/tensor_data.h"
#include "linter/ops/traits.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_literal = 16;  // The pads of eight axes.

// Numbers hash alike in an attribute and in a tensor.
std::uint64_t with_item(std::uint64_t hash, std::int64_t item) { return mixed(hash, item); }
std::uint64_t with_item(std::uint64_t hash, double item) { return mixed(hash, std::bit_cast<std::uint64_t>(item)); }

bool names_a_type(const Attribute& attribute) { return attribute.name == "to" || attribute.name.ends_with("dtype"); }

bool is_resized_by(const Use& use) { return use.input > 0 && has_trait(*use.node, Trait::resizes); }

}  // namespace

bool is_literal(const StoredTensor& stored, Analyses& analyses) {
  const Model& model = analyses.model();
  const Tensor* const tensor = stored.dense;
  if (!tensor || tensor->element_count().value_or(INT64_MAX) > std::int64_t{longest_literal}) return false;
  const auto& quantized = analyses.get<QuantizedWeights>();
  if (quantized.is_quantized(*tensor) || quantized.is_scale(*tensor)) return false;
  if (!read_integers(model, *tensor, longest_literal) && !read_reals(model, *tensor, longest_literal)) return false;
  if (!stored.value) return tensor->element_count() <= 1;  // The fill of a `ConstantOfShape`.
  const Value& value = *stored.value;
  const Holding holding = stored.holder ? holding_of(*stored.holder, model) : holding_of(value, model);
  if (holding == Holding::bookkeeping) return true;
  // No node would show a change in it.
  if (value.uses.empty() && !value.is_output) return false;
  if (!value.uses.empty() && std::ranges::all_of(value.uses, is_resized_by)) return true;
  // An initializer of one real number with an axis is the bias of a layer with one output.
  return holding == Holding::oddment && (!is_float(tensor->type) || tensor->dims.empty() || stored.holder);
}

Outline::Setting setting_of(const Tensor& tensor, const Model& model, const WeightNumbers& weights) {
  if (weights.contains(&tensor)) return {.text = type_text(tensor), .hash = hash_bytes(type_text(tensor))};
  Outline::Setting setting{.type = tensor.dims.size() > 1 ? type_text(tensor) : in_words(tensor.type)};
  if (const auto integers = read_integers(model, tensor, longest_literal)) {
    setting.text = separated(*integers, ", ");
    for (const std::int64_t item : *integers) setting.hash = with_item(setting.hash, item);
  } else if (const auto reals = read_reals(model, tensor, longest_literal)) {
    setting.text = separated(*reals, ", ", [&](double real) {
      return tensor.type == ElementType::float64 ? fmt::to_string(real) : fmt::to_string(static_cast<float>(real));
    });
    for (const double item : *reals) setting.hash = with_item(setting.hash, item);
  }
  if (tensor.dims.empty()) return setting;
  setting.text = '[' + setting.text + ']';
  setting.hash = mixed(setting.hash, 1);
  return setting;
}

Outline::Setting setting_of(const Attribute& attribute, const Model& model, const WeightNumbers& weights) {
  if (attribute.tensor() && attribute.reference.empty()) return setting_of(*attribute.tensor(), model, weights);
  const std::size_t prefix = identifier(attribute.name).size() + std::string_view(" = ").size();
  Outline::Setting setting{.text = print_attribute(attribute, model).substr(prefix)};
  std::uint64_t& hash = setting.hash;
  if (!attribute.reference.empty()) {
    hash = hash_bytes(attribute.reference, 1);
  } else if (const auto integer = attribute.integer()) {
    hash = with_item(hash, *integer);
    const auto type = static_cast<ElementType>(*integer);
    if (names_a_type(attribute) && std::in_range<std::int32_t>(*integer) && is_known(type))
      setting.text = in_words(type);
  } else if (const auto real = attribute.real()) {
    hash = with_item(hash, double{*real});
  } else {
    for (const float item : attribute.list<float>()) hash = with_item(hash, double{item});
    for (const std::int64_t item : attribute.list<std::int64_t>()) hash = with_item(hash, item);
    for (const std::string_view item : attribute.list<std::string_view>()) hash = hash_bytes(item, hash);
    for (const Type& item : attribute.list<Type>()) hash = hash_bytes(in_words(item), hash);
    for (const Tensor& item : attribute.list<Tensor>()) hash = mixed(hash, setting_of(item, model, weights).hash);
    hash = mixed(hash, 1);
  }
  return setting;
}

}  // namespace onnxlint
