// ONNX Runtime's mixtures of experts.

#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// One of the three layers that each expert has. Its inputs are the weight, for `QMoE` the scales, and the bias.
struct Layer {
  std::size_t weight;
  Expr inputs;
  Expr outputs;
  std::int64_t bits;  // 8 if a weight is one element.
};

Expr rows_of(const Call& call, std::size_t input) {
  const Shape dims = call.shape(input);
  return dims && !dims->empty() ? product(dims->first(dims->size() - 1)) : Expr();
}

// Returns the number of experts.
Expr check_routing(Call& call) {
  require_rank_among(call, 0, {2, 3});
  call.copy_shape(0, 0);
  call.require_one_of("activation_type", {"relu", "gelu", "silu", "swiglu", "identity", "relu2", "geglu"});
  if (call.string("activation_type") == "swiglu") require_among(call, "swiglu_fusion", {0, 1, 2});
  require_among(call, "swiglu_limit_after_activation", {0, 1});
  require_shape_among(call, 1, {{rows_of(call, 0), {}}}, "[tokens, experts]");
  const Expr experts = call.dim(1, 1).number() ? call.dim(1, 1) : call.dim(2, 0);
  call.require_at_least("k", 1);
  if (experts.number()) check_range(call, "k", 1, *experts.number());
  if (call.integer("use_sparse_mixer") == 1) require_among(call, "k", {2});
  return experts;
}

void check_expert_scales(Call& call, const Layer& layer, std::size_t zero_points, const Expr& experts) {
  const std::size_t scales = layer.weight + 1;
  if (call.has(layer.weight)) require_input(call, scales, "for weights that are integers");
  require_rank_among(call, scales, {2, 3});
  if (call.in(scales).rank() == 2U) call.require_shape(scales, {experts, layer.outputs}, "[experts, outputs]");
  if (call.in(scales).rank() != 3U) return;
  const Expr blocks = call.integer("block_size") > 0 ? ceil_div(layer.inputs, require_block_size(call)) : Expr();
  require_shape_among(call, scales, {{experts, layer.outputs, blocks}, {experts, layer.outputs, 1}},
                      "[experts, outputs, blocks]");
  if (!differ(call.dim(scales, 2), 1)) return;
  call.require_shape(zero_points, {experts, layer.outputs, ceil_div(blocks * layer.bits, 8)},
                     "[experts, outputs, packed blocks]");
}

void check_layers(Call& call, const Expr& experts, const std::array<std::int64_t, 3>& bits) {
  const bool is_quantized = call.is("QMoE");
  const std::size_t step = is_quantized ? 3 : 2;
  const Expr hidden = call.dim(0, -1);
  const Dims down = call.require_rank(2 + step, 3);
  const Expr inner = exact_div(down[1] * down[2] * 8, hidden * bits[1]);
  const std::string_view activation = call.string("activation_type");
  const bool holds_gate = (activation == "swiglu" || activation == "geglu") && !call.has(2 + (2 * step));
  const std::array<Layer, 3> layers{{{2, hidden, inner * (holds_gate ? 2 : 1), bits[0]},
                                     {2 + step, inner, hidden, bits[1]},
                                     {2 + (2 * step), hidden, inner, bits[2]}}};
  std::size_t zero_points = 11;
  for (const Layer& layer : layers) {
    // Older exporters state the two sizes the other way round.
    require_shape_among(call, layer.weight,
                        {{experts, layer.outputs, floor_div(layer.inputs * layer.bits, 8)},
                         {experts, layer.inputs, floor_div(layer.outputs * layer.bits, 8)}},
                        is_quantized ? "[experts, outputs, packed inputs]" : "[experts, outputs, inputs]");
    const std::size_t bias = layer.weight + step - 1;
    if (!call.has(layer.weight)) require_no_input(call, bias, "without that layer's weights");
    call.require_shape(bias, {experts, layer.outputs}, "[experts, outputs]");
    if (is_quantized) check_expert_scales(call, layer, zero_points++, experts);
  }
}

}  // namespace

void shapes::mix(Call& call) {
  const Expr experts = check_routing(call);
  // The first release had both weights before the biases.
  if (call.in(3).rank() == 3U && call.in(4).rank() != 3U) return;
  if (call.has(4)) check_layers(call, experts, {8, 8, 8});
}

void shapes::mix_quantized(Call& call) {
  constexpr std::size_t router_weights = 14;
  const Expr experts = check_routing(call);
  require_same_shape(call, router_weights, 1);
  check_choice(call, "quant_type", {"int", "fp4", "nvfp4", "fp8", "wfp4afp8"});
  if (call.string("quant_type", "int") != "int") return;
  if (call.integer("block_size") != 0) require_block_size(call);
  require_among(call, "weights_prepacked", {-1, 0, 1});
  const std::int64_t bits = require_among(call, "expert_weight_bits", {2, 3, 4, 8}, 4);
  const auto own = [&](std::string_view attribute) { return require_among(call, attribute, {2, 3, 4, 8}, bits); };
  check_layers(call, experts,
               {own("fc1_expert_weight_bits"), own("fc2_expert_weight_bits"), own("fc3_expert_weight_bits")});
}

void shapes::route(Call& call) {
  call.require_rank_at_least(0, 2);
  const Expr experts = call.has(2) ? call.dim(2, 0) : call.dim(0, -1);
  require_count(call, 1, experts, "one for each expert");
  call.require_shape(2, {experts, call.dim(0, -1)}, "[experts, hidden]");
  const std::int64_t groups = call.require_at_least("n_group", 1);
  require_multiple(call, experts, groups, "number of experts");
  check_range(call, "topk_group", 1, groups);
  call.require_at_least("group_topk", 1);
  call.require_at_least("top_k", 1);
  if (experts.number()) check_range(call, "top_k", 1, *experts.number());
  for (std::size_t output = 0; output < call.output_count(); ++output)
    call.set_shape(output, {rows_of(call, 0), experts});
}

}  // namespace onnxlint
