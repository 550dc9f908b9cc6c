// ONNX Runtime's fused activations, normalizations, convolutions and products.

#include <utility>

#include "linter/ops/runtime_operators.h"
#include "linter/shapes/operators/matrix.h"
#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

void halve_last_axis(Call& call) {
  require_multiple(call, call.dim(0, -1), 2, "last size, which holds the gate and the values,");
  if (const auto dims = with_last_size(call, 0, floor_div(call.dim(0, -1), 2))) call.set_shape(0, *dims);
}

// Each provider fuses other activations, but always one that is an operator.
void check_fused_activation(const Call& call) {
  const std::string_view name = call.string("activation");
  if (!call.given("activation")) return;
  if (!standard_domain_of(name) && !find_runtime_operator("com.microsoft", name)) {
    call.require_one_of("activation", {"Relu", "Sigmoid", "Tanh", "LeakyRelu", "HardSigmoid", "Clip"});
  }
  if (name == "LeakyRelu") check_length(call, "activation_params", 1, "`alpha`");
  if (name == "HardSigmoid") check_length(call, "activation_params", 2, "`alpha` and `beta`");
  if (name == "Clip") check_length(call, "activation_params", 2, "the least and the greatest value");
}

Factor transposed(const Call& call, std::size_t input, std::string_view matrix_flag, std::string_view batch_flag) {
  if (call.in(input).rank() < 2U) return {input, call.shape(input)};
  const std::span<Expr> dims = call.arena().copy(*call.shape(input));
  // The rows come before the batch axes.
  if (call.integer(batch_flag) != 0) std::rotate(dims.begin(), dims.begin() + 1, dims.end() - 1);
  if (call.integer(matrix_flag) != 0) std::swap(dims[dims.size() - 2], dims.back());
  return {input, dims};
}

}  // namespace

void shapes::keep_shape(Call& call) { call.copy_shape(0, 0); }

void shapes::keep_shape_twice(Call& call) {
  call.copy_shape(0, 0);
  call.copy_shape(1, 0);
}

void shapes::add_bias(Call& call) {
  if (call.has(1)) call.require_rank_at_least(0, 1);
  call.require_shape(1, {call.dim(0, -1)}, "[hidden]");
  call.copy_shape(0, 0);
}

void shapes::split_gate(Call& call) {
  call.require_shape(1, {call.dim(0, -1)}, "[hidden]");
  halve_last_axis(call);
}

void shapes::gate_by_swish(Call& call) {
  require_same_shape(call, 1, 0);
  call.has(1) ? keep_shape(call) : halve_last_axis(call);
}

void shapes::scale_and_swish(Call& call) {
  call.require_shape(1, {}, "[no axes]");
  call.copy_shape(0, 0);
}

void shapes::add_gated(Call& call) {
  call.require_rank_at_least(0, 1);
  require_same_shape(call, 1, 0);
  call.require_shape(3, {call.dim(2, -1), 1}, "[the gate's last size, 1]");
  if (const auto gate = with_last_size(call, 0, call.has(3) ? Expr() : 1)) call.require_shape(2, *gate, "[rows..., 1]");
  call.copy_shape(0, 0);
}

void shapes::normalize_and_gate(Call& call) {
  call.require_one_of("activation", {"silu", "swish", "sigmoid"});
  call.require_rank_at_least(0, 1);
  require_same_shape(call, 2, 0);
  require_multiple(call, call.dim(0, -1), call.in(1).count(), "last size, which holds whole groups,");
  call.copy_shape(0, 0);
}

void shapes::skip_and_normalize(Call& call) {
  constexpr std::size_t sum = 3;
  require_rank_among(call, 0, {2, 3});
  require_rank_among(call, 1, {2, 3});
  const Expr hidden = call.require_dim(1, -1, call.dim(0, -1), "the hidden size");
  call.require_dim(1, -2, call.dim(0, -2), "the input's, since only the batch is broadcast");
  if (call.in(0).rank() && call.in(1).rank() == 3U) {
    // The kernel goes round a batch of another size.
    const bool has_batch = call.in(0).rank() == 3U;
    check_strictly_if(!has_batch, call, [&] {
      require_shape_among(call, 1, {{has_batch ? call.dim(0, 0) : 1, {}, {}}, {1, {}, {}}},
                          "[batch or 1, sequence, hidden]");
    });
  }
  for (std::size_t i = 2; i < call.input_count(); ++i) call.require_shape(i, {hidden}, "[hidden]");
  require_epsilon(call);
  call.copy_shape(0, 0);
  call.copy_shape(sum, 0);
  if (const auto rows = with_last_size(call, 0, 1)) {
    for (const std::size_t statistic : {1, 2}) call.set_shape(statistic, *rows);
  }
}

void shapes::group_norm(Call& call) {
  const Expr channels = call.require_rank(0, 4)[call.integer("channels_last") != 0 ? 3 : 1];
  require_multiple(call, channels, call.require_at_least("groups", 1), "number of channels");
  for (const std::size_t parameter : {1, 2}) call.require_shape(parameter, {channels}, "[channels]");
  keep_shape_twice(call);
}

void shapes::convolve_fused(Call& call) {
  check_fused_activation(call);
  require_window_lists(call);
  infer_convolution(call, {.weight = 1, .bias = 2});
  if (const Shape result = call.out(0).shape) call.require_shape(3, to_vector(*result), "[that of the result]");
}

// The weight is [M,kernel...,C/group].
void shapes::convolve_channels_last(Call& call) {
  call.require_rank_at_least(0, 3);
  if (!call.shape(0)) return;
  const Image image{*call.shape(0), Channels::last};
  const Dims weight = call.require_rank(1, image.dims.size());
  const Window window(call, image.spatial().size());
  call.require_dim(0, -1, call.dim(1, -1) * call.require_at_least("group", 1), "the channels that its weight expects");
  call.set_shape(0, image.resized(call.dim(1, 0), [&](std::size_t axis) {
    return window.positions(axis, image.spatial()[axis], weight[axis + 1]);
  }));
}

void shapes::gemm_fused(Call& call) {
  const std::string_view name = call.string("activation");
  if (!call.given("activation")) {
    throw call.fault(FaultKind::attribute, "{} names no `activation`", call.node()).help("name one, or use `Gemm`");
  }
  call.require_one_of("activation", {"Relu", "Sigmoid", "Tanh", "LeakyRelu", "HardSigmoid", "Celu", "Elu", "Selu",
                                     "Softplus", "Softsign", "ThresholdedRelu", "ScaledTanh", "ParametricSoftplus"});
  const auto require_parameter = [&](std::string_view attribute, std::initializer_list<std::string_view> users) {
    if (call.given(attribute) || std::ranges::count(users, name) == 0) return;
    throw call.fault(FaultKind::attribute, "{} lacks {}, which {} needs", call.node(), quote(attribute), quote(name))
        .help("set it, even to the activation's default");
  };
  require_parameter("activation_alpha", {"LeakyRelu", "HardSigmoid", "Celu", "Elu", "Selu", "ThresholdedRelu",
                                         "ScaledTanh", "ParametricSoftplus"});
  require_parameter("activation_beta", {"HardSigmoid", "ScaledTanh", "ParametricSoftplus"});
  require_parameter("activation_gamma", {"Selu"});
  call.require_rank(0, 2);
  infer_gemm(call, 0, 1, 2);
}

void shapes::gemm_float8(Call& call) {
  call.set_type(0, call.require_element_type("dtype", ElementType::float32));
  infer_gemm(call, 0, 1, 2);
}

void shapes::matmul_transposed(Call& call) {
  if (call.integer("transBatchA") != 0 || call.integer("transBatchB") != 0) {
    for (const std::size_t input : {0, 1}) call.require_rank_at_least(input, 3);
    if (call.shape(0)) call.require_rank(1, call.shape(0)->size());
  }
  const Factor a = transposed(call, 0, "transA", "transBatchA");
  const Factor b = transposed(call, 1, "transB", "transBatchB");
  if (const auto dims = matmul_shape(call, a, b)) call.set_shape(0, *dims);
}

}  // namespace onnxlint
