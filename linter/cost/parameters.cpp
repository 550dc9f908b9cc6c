#include "linter/cost/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <vector>

namespace onnxlint {
namespace {

// Absent if the node does not say.
using Unpacked = std::optional<std::int64_t>;

std::int64_t integer_among(std::span<const Attribute> attributes, std::string_view name, std::int64_t fallback) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? fallback : found->integer().value_or(fallback);
}

Unpacked numbers_in(const Tensor& tensor, std::int64_t bits) {
  const Unpacked stored =
      element_count(std::array<std::int64_t, 2>{tensor.element_count().value_or(-1), bits_of(tensor.type)});
  return stored && bits > 0 ? Unpacked(*stored / bits) : std::nullopt;
}

// The weights of these are a matrix whose last block may be padded.
Unpacked matrix_of(const Node& node, std::string_view columns) {
  return element_count(
      std::array{integer_among(node.attributes, "K", -1), integer_among(node.attributes, columns, -1)});
}

Unpacked unpacked_count(const Node& node, std::size_t input, const Tensor& tensor) {
  const std::string_view type = node.op->type;
  const auto by_bits = [&](std::string_view name, std::int64_t usual) {
    return numbers_in(tensor, integer_among(node.attributes, name, usual));
  };
  if (node.is("DequantizePacked") && input == 0 && node.attribute("shape"))
    return element_count(node.attribute("shape")->list<std::int64_t>());
  if (node.op->domain != "com.microsoft") return std::nullopt;
  if (type == "MatMulNBits" || type == "MatMulBnb4" || type == "MatMulPacked") {
    return input == 1 ? matrix_of(node, "N") : input == 3 ? by_bits("bits", 4) : std::nullopt;
  }
  if (type == "MatMulNBitsMlp") return matrix_of(node, "N");
  if (type == "MatMulNBitsQkv") return matrix_of(node, input == 3 ? "Nq" : "Nkv");
  if (type == "MatMulNBitsQLoRA") return input == 1 ? matrix_of(node, "N") : by_bits("lora_bits", 8);
  if (type == "MatMulBlockQuantizedFp4Weight" && input == 1) return numbers_in(tensor, 4);
  if (type == "GatherBlockQuantized") return by_bits("bits", 4);
  if (type == "GatherPacked" && !tensor.dims.empty())
    return element_count(std::array{tensor.dims.front(), integer_among(node.attributes, "K", -1)});
  // Each layer has weights, scales and a bias, and then come the zero points of all three.
  constexpr std::array<std::size_t, 6> packed_by_layer{2, 5, 8, 11, 12, 13};
  const auto* const place = std::ranges::find(packed_by_layer, input);
  if (type != "QMoE" || place == packed_by_layer.end()) return std::nullopt;
  const std::string layer = fmt::format("fc{}", ((place - packed_by_layer.begin()) % 3) + 1);
  return numbers_in(tensor, expert_weight_bits(node.attributes, layer));
}

const Tensor* tensor_behind(const Value* value) {
  if (!value || !value->producer) return value ? value->initializer : nullptr;
  const Attribute* constant = value->producer->is("Constant") ? value->producer->attribute("value") : nullptr;
  return constant ? constant->tensor() : nullptr;
}

}  // namespace

ParameterCounts::ParameterCounts(const Model& model) : model_(model) {
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) {
      for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        const Tensor* tensor = tensor_behind(node.inputs[i]);
        if (!tensor || tensor->type != ElementType::uint8) continue;
        // Whatever the attributes claim, a byte holds no more than eight numbers.
        const Unpacked count = unpacked_count(node, i, *tensor);
        if (count && count <= numbers_in(*tensor, 1)) packed_[tensor] = static_cast<std::uint64_t>(*count);
      }
    }
  }
}

std::uint64_t ParameterCounts::of(const Tensor& tensor) const {
  const auto found = packed_.find(&tensor);
  return found == packed_.end() ? static_cast<std::uint64_t>(tensor.element_count().value_or(0)) : found->second;
}

std::uint64_t ParameterCounts::total() const {
  std::uint64_t count = 0;
  for_each_tensor(model_, [&](const Tensor& tensor, const Graph& /*graph*/, const Node* /*holder*/) {
    count += std::min(of(tensor), std::numeric_limits<std::uint64_t>::max() - count);
  });
  return count;
}

std::int64_t expert_weight_bits(std::span<const Attribute> attributes, std::string_view layer) {
  return integer_among(attributes, fmt::format("{}_expert_weight_bits", layer),
                       integer_among(attributes, "expert_weight_bits", 4));
}

}  // namespace onnxlint
