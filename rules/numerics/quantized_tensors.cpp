#include "rules/numerics/quantized_tensors.h"

#include <array>

#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/text/plain_text.h"

namespace onnxlint::rules {
namespace {

// Where an operator on integers has its parameters. Each input is followed by its scale and zero point.
struct QuantizedForm {
  std::string_view type;
  std::size_t first_input = 0;
  std::size_t input_count = 0;  // 0 for all that follow.
  std::size_t output_scale = 0;
  std::size_t bias = 0;  // 0 for none.
};

constexpr auto quantized_forms = std::to_array<QuantizedForm>({
    {"QGemm", 0, 2, 7, 6},
    {"QLinearAdd", 0, 2, 6},
    {"QLinearAveragePool", 0, 1, 3},
    {"QLinearConcat", 2, 0, 0},
    {"QLinearConv", 0, 2, 6, 8},
    {"QLinearGlobalAveragePool", 0, 1, 3},
    {"QLinearLeakyRelu", 0, 1, 3},
    {"QLinearMatMul", 0, 2, 6},
    {"QLinearMul", 0, 2, 6},
    {"QLinearReduceMean", 0, 1, 3},
    {"QLinearSigmoid", 0, 1, 3},
    {"QLinearSoftmax", 0, 1, 3},
    {"QLinearWhere", 1, 2, 7},
});

const QuantizedForm* quantized_form(const Node& node) {
  if (!node.op->type.starts_with('Q') || !operator_row(*node.op)) return nullptr;
  const auto* const form = std::ranges::find(quantized_forms, node.op->type, &QuantizedForm::type);
  return form == quantized_forms.end() ? nullptr : form;
}

std::optional<Quantized> dequantized_from(const Value* value) {
  if (!value || !value->producer || !has_trait(*value->producer, Trait::dequantizes)) return std::nullopt;
  const std::vector<Quantized> inputs = quantized_inputs(*value->producer);
  return inputs.empty() ? std::nullopt : std::optional(inputs.front());
}

// A dynamic quantizer casts the integer result, and multiplies it by the product of both scales.
const Value* weight_scale_after(const Node& layer) {
  const auto only_reader = [](const Value* value) {
    return value && value->uses.size() == 1 ? value->uses.front().node : nullptr;
  };
  const Node* cast = only_reader(layer.output(0));
  const Node* scaling = cast && cast->is("Cast") ? only_reader(cast->output(0)) : nullptr;
  if (!scaling || !scaling->is("Mul")) return nullptr;
  const Value* scales = scaling->input(scaling->input(0) == cast->output(0) ? 1 : 0);
  const Node* product = scales ? scales->producer : nullptr;
  if (!product || !product->is("Mul")) return nullptr;
  const auto stored =
      std::ranges::find_if(product->inputs, [](const Value* each) { return each && is_stored_constant(*each); });
  return stored == product->inputs.end() ? nullptr : *stored;
}

// Of a layer whose data are quantized anew in each call.
std::optional<Quantized> weights_of_dynamic(const Node& node) {
  Quantized weights{&node, node.input(1)};
  if (node.is("MatMulInteger") || node.is("ConvInteger")) {
    weights.scale = weight_scale_after(node);
    weights.zero_point = node.input(3);
  } else if (node.op->type == "DynamicQuantizeMatMul") {
    weights.scale = node.input(2);
    weights.zero_point = node.input(3);
  } else if (node.op->type == "MatMulIntegerToFloat") {
    weights.scale = node.input(3);
    weights.zero_point = node.input(5);
  }
  return weights.integers && weights.scale ? std::optional(weights) : std::nullopt;
}

}  // namespace

bool is_quantized(const Operator& op) {
  const bool is_named_so = std::ranges::any_of(std::array{"Quantize", "Integer", "NBits", "Bnb4"},
                                               [&](std::string_view word) { return contains(op.type, word); });
  return has_trait(op, Trait::dequantizes) || (operator_row(op) && (op.type.starts_with('Q') || is_named_so));
}

Reals Grid::span() const { return (values_of(type) - Reals::point(zero_points.front())) * Reals::point(step()); }

std::optional<Quantized> quantized_output(const Node& node) {
  const QuantizedForm* form = quantized_form(node);
  if (!form && !has_trait(node, Trait::quantizes)) return std::nullopt;
  const std::size_t scale = form ? form->output_scale : 1;
  if (!node.output(0) || !node.input(scale)) return std::nullopt;
  return Quantized{&node, node.output(0), node.input(scale), node.input(scale + 1)};
}

std::vector<Quantized> quantized_inputs(const Node& node) {
  static constexpr QuantizedForm dequantizer{.input_count = 1};
  const QuantizedForm* form = has_trait(node, Trait::dequantizes) ? &dequantizer : quantized_form(node);
  std::vector<Quantized> inputs;
  if (!form) return inputs;
  for (std::size_t at = form->first_input; node.input(at) && node.input(at + 1); at += 3) {
    inputs.push_back({&node, node.input(at), node.input(at + 1), node.input(at + 2)});
    if (inputs.size() == form->input_count) break;
  }
  return inputs;
}

std::optional<Grid> grid_of(const Quantized& tensor, const Inference& inference) {
  const ElementType type = inference.of(tensor.integers).element;
  std::optional<std::vector<double>> scales = is_integer(type) ? inference.reals(tensor.scale) : std::nullopt;
  const auto is_usable = [](double scale) { return std::isfinite(scale) && scale > 0; };
  if (!scales || scales->empty() || !std::ranges::all_of(*scales, is_usable)) return std::nullopt;
  std::optional<std::vector<double>> zero_points =
      tensor.zero_point ? inference.reals(tensor.zero_point) : std::vector{0.0};
  if (zero_points && zero_points->size() == 1) zero_points->resize(scales->size(), zero_points->front());
  if (!zero_points || zero_points->size() != scales->size()) return std::nullopt;
  return Grid{type, std::move(*scales), std::move(*zero_points)};
}

std::optional<QuantizedLayer> quantized_layer(const Node& node) {
  if (!has_trait(node, Trait::layer)) return std::nullopt;
  if (const QuantizedForm* form = quantized_form(node)) {
    const std::vector<Quantized> inputs = quantized_inputs(node);
    if (inputs.size() != 2) return std::nullopt;
    return QuantizedLayer{&node, inputs[0], inputs[1], form->bias > 0 ? node.input(form->bias) : nullptr};
  }
  if (const std::optional<Quantized> stored = weights_of_dynamic(node)) return QuantizedLayer{&node, {}, *stored};
  const std::optional<Quantized> weights = dequantized_from(node.input(1));
  if (!weights || !node.op->domain.empty() || !has_trait(node, Trait::convolves | Trait::matrix_product))
    return std::nullopt;
  const Quantized bias = dequantized_from(node.input(2)).value_or(Quantized());
  return QuantizedLayer{&node, dequantized_from(node.input(0)), *weights, bias.integers, bias.scale};
}

}  // namespace onnxlint::rules
