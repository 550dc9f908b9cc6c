#include "linter/diff/quantized_weights.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linter/load/tensor_data.h"
#include "linter/ops/traits.h"

namespace onnxlint {
namespace {

// Which inputs of an operator hold its weight, and the axis that several scales run along.
struct WeightInputs {
  std::string_view op;
  std::size_t data;
  std::optional<std::size_t> scale;  // Otherwise later nodes apply it.
  std::size_t zero_point;
  std::int64_t axis;  // The first one instead, if the node says `transB`.
  std::optional<std::size_t> bias;
};

constexpr auto weight_inputs = std::to_array<WeightInputs>({
    {"QLinearConv", 3, 4, 5, 0, 8},
    {"QGemm", 3, 4, 5, -1, 6},
    {"QLinearAdd", 0, 1, 2, 0},
    {"QLinearAdd", 3, 4, 5, 0},
    {"QLinearMul", 0, 1, 2, 0},
    {"QLinearMul", 3, 4, 5, 0},
    {"QLinearMatMul", 3, 4, 5, -1},
    {"DynamicQuantizeMatMul", 1, 2, 3, -1},
    {"MatMulIntegerToFloat", 1, 3, 5, -1},
    {"MatMulInteger", 1, std::nullopt, 3, -1},
    {"ConvInteger", 1, std::nullopt, 3, 0},
});

const Node* only_reader(const Node* node, std::string_view type) {
  const Value* const output = node ? node->output(0) : nullptr;
  return output && output->uses.size() == 1 && output->uses[0].node->is(type) ? output->uses[0].node : nullptr;
}

// Dynamic quantization writes `Cast(product) * (input_scale * weight_scale)`.
const Value* later_scale(const Node& product) {
  const Node* const rescaling = only_reader(only_reader(&product, "Cast"), "Mul");
  for (std::size_t side = 0; rescaling && side < 2; ++side) {
    const Node* const scales = rescaling->input(side) ? rescaling->input(side)->producer : nullptr;
    if (!scales || !scales->is("Mul")) continue;
    const bool is_first = dense_tensor_of(scales->input(0)) != nullptr;
    if (is_first != (dense_tensor_of(scales->input(1)) != nullptr)) return scales->input(is_first ? 0 : 1);
  }
  return nullptr;
}

}  // namespace

const Tensor* dense_tensor_of(const Value* value) {
  if (!value || !value->producer) return value ? value->initializer : nullptr;
  const Attribute* const held = value->producer->is("Constant") ? value->producer->attribute("value") : nullptr;
  return held ? held->tensor() : nullptr;
}

void Quantization::restore(std::span<double> values, std::uint64_t first) const {
  std::size_t channel = first / run % scales.size();
  std::uint64_t left = run - (first % run);
  for (double& value : values) {
    value = (value - zero_points[channel]) * scales[channel];
    if (--left > 0) continue;
    left = run;
    if (++channel == scales.size()) channel = 0;
  }
}

double Quantization::typical_step() const {
  double squares = 0;
  for (const double scale : scales) squares += scale * scale;
  return std::sqrt(squares / static_cast<double>(scales.size()));
}

QuantizedWeights::QuantizedWeights(Analyses& analyses) : model_(analyses.model()) {
  for (const Graph* graph : model_.graphs) {
    for (const Node& node : graph->nodes) {
      model_.progress->reach(node);
      if (has_trait(node, Trait::dequantizes)) {
        // A table of embeddings is looked up first.
        const Node* const lookup = node.input(0) ? node.input(0)->producer : nullptr;
        const Tensor* const scale = dense_tensor_of(node.input(1));
        const bool is_table = lookup && has_trait(*lookup, Trait::looks_up) && scale && scale->element_count() == 1;
        const Attribute* const axis = node.attribute("axis");
        add(is_table ? lookup->input(0) : node.input(0), node.input(1), node.input(2),
            axis ? axis->integer().value_or(1) : 1);
      }
      for (const auto& [op, data, scale, zero_point, axis, bias] : weight_inputs) {
        if (op != node.op->type) continue;
        const Attribute* const transposed = node.attribute("transB");
        add(node.input(data), scale ? node.input(*scale) : later_scale(node), node.input(zero_point),
            transposed && transposed->integer() == 1 ? 0 : axis);
        if (bias) quantized_.insert(dense_tensor_of(node.input(*bias)));
      }
    }
  }
}

void QuantizedWeights::add(const Value* data, const Value* scale, const Value* zero_point, std::int64_t axis) {
  const Tensor* const tensor = dense_tensor_of(data);
  const Tensor* const scales = dense_tensor_of(scale);
  const Tensor* const zero_points = dense_tensor_of(zero_point);
  if (!tensor || !scales || (zero_point && !zero_points) || by_tensor_.contains(tensor)) return;
  quantized_.insert(tensor);
  scales_.insert({scales, zero_points});
  const std::int64_t count = tensor->element_count().value_or(0);
  const std::int64_t channels = scales->element_count().value_or(0);
  if (count == 0 || channels == 0 || channels > count) return;

  Quantization quantization{.run = static_cast<std::uint64_t>(count)};
  if (channels > 1) {
    if (axis < 0) axis += std::ssize(tensor->dims);
    if (scales->dims.size() > 1 || axis < 0 || axis >= std::ssize(tensor->dims) || tensor->dims[axis] != channels)
      return;
    quantization.run = element_count(tensor->dims.subspan(axis + 1)).value_or(1);
  }
  auto factors = read_reals(model_, *scales);
  auto offsets = zero_points ? read_reals(model_, *zero_points) : std::vector<double>{0};
  if (!factors || !offsets || (offsets->size() != 1 && offsets->size() != factors->size())) return;
  offsets->resize(factors->size(), double{offsets->front()});
  quantization.scales = std::move(*factors);
  quantization.zero_points = std::move(*offsets);
  by_tensor_.emplace(tensor, std::move(quantization));
}

const Quantization* QuantizedWeights::of(const Tensor& tensor) const {
  const auto found = by_tensor_.find(&tensor);
  return found == by_tensor_.end() ? nullptr : &found->second;
}

}  // namespace onnxlint
