// ONNX Runtime's operators on tensors that are quantized to 8 bits.

#include <utility>

#include "linter/shapes/operators/matrix.h"
#include "linter/shapes/operators/quantization.h"
#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

// Each scale is followed by its zero point.
void check_scales(Call& call, std::initializer_list<std::size_t> scales) {
  for (const std::size_t scale : scales) check_tensor_quantization(call, scale, scale + 1);
}

// For some operators ONNX Runtime looks at the parameters while it loads the model, and is stricter than their kernels.
void check_scales_at_load(Call& call, std::initializer_list<std::size_t> scales) {
  check_scales(call, scales);
  for (const std::size_t scale : scales) {
    if (scale + 1 < call.input_count()) require_input(call, scale + 1, "unless it is the last input");
    for (const std::size_t input : {scale, scale + 1}) {
      if (call.has(input) && !call.node().input(input)->producer) call.require_shape(input, {}, "[no axes]");
    }
  }
}

Channels channels_of(const Call& call) { return call.integer("channels_last") != 0 ? Channels::last : Channels::first; }

void broadcast_inputs(Call& call, std::initializer_list<std::size_t> inputs) {
  std::vector<Expr> dims;
  for (const std::size_t input : inputs) {
    if (!call.shape(input)) return;
    const std::optional<std::vector<Expr>> merged = call.broadcast(dims, *call.shape(input));
    if (!merged) {
      throw call
          .fault(FaultKind::shape, "{} cannot broadcast {}, of shape {}, with shape {}", call.node(), call.name(input),
                 shape_text(*call.shape(input)), shape_text(dims))
          .help("shapes are aligned at their last axis, and each pair of sizes must be equal or include a 1");
    }
    dims = *merged;
  }
  call.set_shape(0, dims);
}

void require_type(const Call& call, std::size_t input, ElementType element, std::string_view what) {
  if (!is_known(element) || !call.in(input).has_type() || call.in(input).element == element) return;
  throw call
      .fault(FaultKind::type, "{} is given {} {} as {}, which must be {}", call.node(), type_text(call.in(input)),
             call.name(input), what, element)
      .help("give each tensor a `float` scale, and the type of the result's zero point");
}

}  // namespace

void shapes::activate(Call& call) {
  check_scales(call, {1, 3});
  call.copy_shape(0, 0);
}

// Its kernel reads only the first of a zero point, and the lower bits of the axis.
void shapes::softmax_quantized(Call& call) {
  for (const std::size_t scale : {1, 3}) {
    check_scale_values(call, scale);
    check_parameter(call, scale, "scale");
    check_leniently(call, [&] { check_parameter(call, scale + 1, "zero point"); });
  }
  call.copy_shape(0, 0);
  if (const Shape dims = call.shape(0)) call.require_axis(static_cast<int>(call.integer("axis")), dims->size());
}

void shapes::pool_quantized(Call& call) {
  check_scales_at_load(call, {1, 3});
  require_window_lists(call);
  infer_pool(call, channels_of(call));
}

void shapes::pool_globally(Call& call) {
  check_scales(call, {1, 3});
  infer_global_pool(call, channels_of(call));
}

void shapes::pool_channels_last(Call& call) {
  require_window_lists(call);
  infer_pool(call, Channels::last);
}

void shapes::quantized_gemm(Call& call) {
  constexpr std::size_t zero_point = 8;
  call.set_type(0, call.has(zero_point) ? call.in(zero_point).element : ElementType::float32);
  call.require_rank(0, 2);
  infer_gemm(call, 0, 3, 6);
  check_scales(call, {1, 7});
  check_tensor_quantization(call, 4, 5, call.out(0).shape->back());
  require_same_shape(call, 5, 4);
}

// A scale of another shape is applied to the product afterwards.
void shapes::multiply_to_float(Call& call) {
  const bool is_dynamic = call.is("DynamicQuantizeMatMul");
  infer_matmul(call, 0, 1);
  if (!is_dynamic) check_parameter(call, 4, "zero point");
  check_matrix_parameter(call, is_dynamic ? 3 : 5, "zero point", 1);
  if (call.in(1).rank() >= 2U) require_count(call, is_dynamic ? 4 : 6, call.dim(1, -1), "one for each column");
  const Shape result = call.out(0).shape;
  for (std::size_t scale = 2; result && scale <= (is_dynamic ? 2 : 3); ++scale) {
    if (!call.in(scale).count().is(1)) call.require_broadcast_to(scale, *result, "the shape of the product");
  }
}

void shapes::combine(Call& call) {
  check_scales_at_load(call, {1, 4, 6});
  broadcast_inputs(call, {0, 3});
}

void shapes::choose(Call& call) {
  // Its kernel reads the first of each.
  check_leniently(call, [&] { check_scales(call, {2, 5, 7}); });
  broadcast_inputs(call, {0, 1, 4});
}

// After the output's scale and zero point, each tensor is followed by its own.
void shapes::concat_quantized(Call& call) {
  constexpr std::size_t first = 2;
  if (call.input_count() % 3 != first || std::ranges::count(call.node().inputs, nullptr) != 0) {
    throw call.fault(FaultKind::arity, "{} has inputs that do not come in threes", call.node())
        .help("after the result's scale and zero point, give each tensor with its own scale and zero point");
  }
  check_scales(call, {0});
  for (std::size_t i = first; i < call.input_count(); i += 3) {
    require_type(call, i, call.in(1).element, "a tensor");
    require_type(call, i + 1, ElementType::float32, "a scale");
    require_type(call, i + 2, call.in(1).element, "a zero point");
    // The kernel reads the first of each, and looks closer only if it must requantize.
    check_leniently(call, [&] { check_scales(call, {i + 1}); });
  }
  if (!call.shape(first)) return;
  std::vector<Expr> dims = to_vector(*call.shape(first));
  const std::size_t axis = call.require_axis(call.integer("axis"), dims.size());
  Expr total = std::exchange(dims[axis], {});
  for (std::size_t i = first + 3; i < call.input_count(); i += 3) {
    if (!call.in(i).count().is(0)) call.require_shape(i, dims, "[the first tensor's, apart from `axis`]");
    total = total + call.dim(i, static_cast<std::int64_t>(axis));
  }
  dims[axis] = total;
  call.set_shape(0, dims);
}

// Unlike those of `LSTM`, its weights have the gates on their last axis.
void shapes::recur_quantized(Call& call) {
  const Dims input = call.require_rank(0, 3);
  const std::string_view direction = call.require_one_of("direction", {"forward", "reverse", "bidirectional"});
  const Expr directions = direction == "bidirectional" ? 2 : 1;
  const Expr hidden = call.require_at_least("hidden_size", 1);
  const std::vector<Expr> state{directions, input[1], hidden};
  call.require_shape(1, {directions, input[2], hidden * 4}, "[directions, input size, 4*hidden_size]");
  call.require_shape(2, {directions, hidden, hidden * 4}, "[directions, hidden_size, 4*hidden_size]");
  call.require_shape(3, {directions, hidden * 8}, "[directions, 8*hidden_size]");
  call.require_shape(4, {input[1]}, "[batch]");
  require_values_within(call, 4, 0, input[0], "length");
  for (const std::size_t initial : {5, 6}) call.require_shape(initial, state, "[directions, batch, hidden_size]");
  call.require_shape(7, {directions, hidden * 3}, "[directions, 3*hidden_size]");
  for (const std::size_t parameter : {8, 9, 10, 11}) {
    require_shape_among(call, parameter, {{directions}, {directions, hidden * 4}},
                        "[directions] or [directions, 4*hidden_size]");
  }
  call.set_shape(0, {input[0], directions, input[1], hidden});
  call.set_shape(1, state);
  call.set_shape(2, state);
}

}  // namespace onnxlint
