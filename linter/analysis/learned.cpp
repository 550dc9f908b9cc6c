#include "linter/analysis/learned.h"

#include <algorithm>

#include "linter/load/tensor_data.h"

namespace onnxlint {
namespace {

constexpr std::int64_t longest_shape = 16;  // The pads of eight axes.
constexpr std::uint64_t largest_oddment = 64 << 10;
constexpr std::size_t longest_setting = 256;

// The scales of a `Resize` keep the batch and the channels, and change another axis.
bool holds_scales(const Tensor& tensor, const Model& model) {
  constexpr std::size_t most_axes = 5;
  const auto scales = tensor.dims.size() == 1 ? read_reals(model, tensor, most_axes) : std::nullopt;
  return scales && scales->size() > 3 && scales->front() == 1 && ((*scales)[1] == 1 || scales->back() == 1) &&
         (*scales)[2] != 1 && std::ranges::min(*scales) > 0;
}

Holding holding_of(const Tensor& tensor, const Model& model) {
  const std::optional<std::int64_t> count = tensor.element_count();
  if (!count) return Holding::weights;
  if (count == 0) return Holding::bookkeeping;
  const bool is_short_list = tensor.dims.size() <= 1 && count <= longest_shape;
  // Nothing is trained in these types.
  if (tensor.type == ElementType::int64 || tensor.type == ElementType::boolean) {
    if (is_short_list || count == 1) return Holding::bookkeeping;
    return tensor.stored_size() <= largest_oddment ? Holding::oddment : Holding::weights;
  }
  // TensorFlow's shapes have this type, but so has a quantized bias.
  if (tensor.type == ElementType::int32 && is_short_list) {
    return tensor.dims.empty() ? Holding::bookkeeping : Holding::oddment;
  }
  const bool is_scalar = count == 1 && tensor.stored_size() <= largest_oddment;
  return is_scalar || holds_scales(tensor, model) ? Holding::oddment : Holding::weights;
}

// Classical models, such as trees and vocabularies, keep what they have learned in lists.
Holding holding_of(const Attribute& attribute, const Model& model) {
  const auto texts = attribute.list<std::string_view>();
  const bool has_table =
      attribute.list<float>().size() > 1 || !attribute.list<SparseTensor>().empty() ||
      std::ssize(attribute.list<std::int64_t>()) > longest_shape || std::ssize(texts) > longest_shape ||
      std::ranges::any_of(texts, [](std::string_view text) { return text.size() > longest_setting; });
  Holding holding = has_table ? Holding::weights : Holding::bookkeeping;
  for (const Tensor& tensor : attribute.list<Tensor>()) {
    // Exporters write the program's own numbers so, and its parameters as initializers.
    const bool is_literal = tensor.dims.empty() && tensor.type != ElementType::string;
    if (!is_literal) holding = std::max(holding, holding_of(tensor, model));
  }
  for (const Graph* graph : attribute.graphs()) holding = std::max(holding, holding_of(*graph, model));
  return holding;
}

template <class Parts>
Holding most_precious(const Parts& parts, const Model& model) {
  Holding holding = Holding::bookkeeping;
  for (const auto& part : parts) holding = std::max(holding, holding_of(part, model));
  return holding;
}

}  // namespace

Holding holding_of(const Value& value, const Model& model) {
  if (value.sparse_initializer()) return Holding::weights;
  return value.initializer ? holding_of(*value.initializer, model) : Holding::bookkeeping;
}

Holding holding_of(const Node& node, const Model& model) {
  if (node.is("ConstantOfShape")) return Holding::bookkeeping;
  // However short its lists are, they were fitted.
  if (node.op->domain == "ai.onnx.ml" && !node.attributes.empty()) return Holding::weights;
  return most_precious(node.attributes, model);
}

Holding holding_of(const Graph& graph, const Model& model) {
  if (!graph.sparse_initializers.empty()) return Holding::weights;
  return std::max(most_precious(graph.initializers, model), most_precious(graph.nodes, model));
}

Holding holding_of(const Function& function, const Model& model) {
  return std::max(most_precious(function.attribute_defaults, model), holding_of(*function.body, model));
}

}  // namespace onnxlint
