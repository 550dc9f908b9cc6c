// Convolutions, matrix products, and the layers that are made of them.

#include <algorithm>

#include "linter/cost/parameters.h"
#include "linter/cost/work.h"

namespace onnxlint {
namespace {

// The weights that one output channel has; in a transposed convolution, one input channel.
Amount filter_of(const Call& call) {
  const Shape weight = call.shape(input_named(call, {"W", "w", "weight"}));
  return weight && !weight->empty() ? volume(weight->subspan(1)) : Amount::unknown();
}

Work bias_of(Call& call, std::initializer_list<std::string_view> names) {
  return call.has(input_named(call, names)) ? work::per_result(call) : Work();
}

// The vectors along the last axis of the first input.
Amount vectors_in(const Call& call) {
  const Shape dims = call.shape(0);
  return dims && !dims->empty() ? volume(dims->first(dims->size() - 1)) : Amount::unknown();
}

}  // namespace

Work work::convolution(Call& call) {
  return products(elements_of(call.out(0)) * filter_of(call)) + bias_of(call, {"B", "bias"});
}

Work work::transposed_convolution(Call& call) {
  return products(elements_of(call.in(0)) * filter_of(call)) + bias_of(call, {"B"});
}

Work work::matrix_product(Call& call) {
  const bool is_transposed = call.integer("transA") != 0 && call.in(0).rank() != 1U;
  const std::int64_t rows = call.integer("transBatchA") != 0 ? 0 : -2;
  return products(elements_of(call.out(0)) * call.dim(0, is_transposed ? rows : -1)) + bias_of(call, {"C", "bias"});
}

Work work::inner_products(Call& call) {
  return products(elements_of(call.out(0)) * call.dim(0, -1)) + bias_of(call, {"bias"});
}

Work work::gated_projection(Call& call) { return (inner_products(call) * 2) + per_result(call); }

Work work::three_projections(Call& call) {
  return products((elements_of(call.out(0)) + elements_of(call.out(1)) + elements_of(call.out(2))) * call.dim(0, -1));
}

// The first axis of a packed weight is that of its outputs, which for the adapter's first half is the rank.
Work work::adapted_projection(Call& call) {
  const Amount rank = call.dim(input_named(call, {"lora_A"}), 0);
  return inner_products(call) + products((elements_of(call.in(0)) + elements_of(call.out(0))) * rank);
}

// Each step of each sample meets every weight once. A gate adds its two halves and a bias, and applies a function.
Work work::recurrence(Call& call) {
  const Amount gates = Amount(call.dim(1, 0)) * call.dim(1, call.is("DynamicQuantizeLSTM") ? 2 : 1);
  return (products(elements_of(call.in(1)) + elements_of(call.in(2))) + operations(gates * 3)) * vectors_in(call);
}

// Each token meets the weights of `k` experts.
Work work::experts(Call& call) {
  Amount weights;
  for (const std::string_view layer : {"fc1", "fc2", "fc3"}) {
    const std::size_t input = input_named(call, {fmt::format("{}_experts_weights", layer)});
    if (!call.has(input)) continue;
    const Expr stored = call.dim(input, 1) * call.dim(input, 2);
    const std::int64_t bits = expert_weight_bits(call.attributes(), layer);
    weights = weights + (call.in(input).element == ElementType::uint8 ? floor_div(stored * 8, bits) : stored);
  }
  return products(vectors_in(call) * weights * call.integer("k", 1));
}

Work work::routing(Call& call) {
  return per_operand(call) + products(vectors_in(call) * (call.has(2) ? elements_of(call.in(2)) : 0));
}

Work work::linear_model(Call& call) {
  const auto weights = call.items<float>("support_vectors").size() + call.items<float>("coefficients").size();
  return products(vectors_in(call) * static_cast<std::int64_t>(weights));
}

}  // namespace onnxlint
