// Linear quantization, and the standard operators that compute on quantized tensors.

#include "linter/shapes/operators/quantization.h"

#include <cmath>

#include "linter/shapes/operators/matrix.h"
#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/window.h"

namespace onnxlint {
namespace {

// A scalar, or the one-element vector that ONNX Runtime takes for one.
bool may_be_single(const Shape& dims) {
  return !dims || dims->empty() || (dims->size() == 1 && !differ(dims->front(), 1, Sizes::may_be_zero));
}

Fault misshapen(const Call& call, std::size_t input, std::string_view role, std::string_view wanted) {
  return call.fault(FaultKind::quantization, "the {} {} of {} has shape {}, but must {}", role, call.name(input),
                    call.node(), shape_text(*call.shape(input)), wanted);
}

bool may_have_shape(Call& call, std::size_t input, Dims dims) {
  const auto may_equal = [&](const Expr& a, const Expr& b) { return call.unify(a, b).has_value(); };
  return !call.shape(input) || std::ranges::equal(*call.shape(input), dims, may_equal);
}

std::size_t quantized_axis(const Call& call) {
  try {
    return call.require_axis(call.integer("axis", 1), call.shape(0)->size());
  } catch (Fault& fault) {
    fault.kind = FaultKind::quantization;
    throw std::move(fault).note("the axis counts because {} has shape {}, and is not a scalar", call.name(1),
                                shape_text(*call.shape(1)));
  }
}

void check_per_axis(Call& call, Dims data) {
  const std::size_t axis = quantized_axis(call);
  if (may_have_shape(call, 1, data.subspan(axis, 1))) {
    if (!call.node().op->domain.empty() || call.version() >= 13) return;
    call.report(call.fault(FaultKind::opset, "{} has a scale for each channel, which needs opset 13", call.node())
                    .help("convert the model to opset 13 or later, or quantize per tensor")
                    .tolerated());
    return;
  }
  Fault fault = misshapen(call, 1, "scale", fmt::format("be a scalar or have shape [{}]", data[axis]))
                    .note("`axis` is {}, and {} has shape {}", call.integer("axis", 1), call.name(0), shape_text(data));
  const auto other = std::ranges::find_if(data, [&](const Expr& size) { return size.is(call.dim(1, 0)); });
  if (call.shape(1)->size() > 1)
    throw std::move(fault).help("flatten it to a vector, or set `block_size` if it has one value for each block");
  if (other != data.end()) throw std::move(fault).help("set `axis` to {}, which has that size", other - data.begin());
  throw std::move(fault).help("give one scale for each index along `axis`");
}

void check_blocks(Call& call, Dims data, std::int64_t block_size) {
  const std::size_t axis = quantized_axis(call);
  std::vector<Expr> blocks = to_vector(data);
  blocks[axis] = ceil_div(data[axis], block_size);
  if (may_have_shape(call, 1, blocks)) return;
  throw misshapen(call, 1, "scale", fmt::format("have shape {}", shape_text(blocks)))
      .note("{} has shape {}, in blocks of {} along axis {}", call.name(0), shape_text(data), block_size, axis)
      .help("give one scale for each block, or correct `block_size` and `axis`");
}

void check_granularity(Call& call) {
  const std::int64_t block_size = call.integer("block_size");
  if (block_size < 0) {
    throw call.fault(FaultKind::quantization, "`block_size` of {} is {}", call.node(), block_size)
        .help("use a positive size, or 0 for no blocks");
  }
  check_scale_values(call, 1);
  const Shape data = call.shape(0);
  const Shape scale = call.shape(1);
  if (!scale) return;
  const bool may_be_per_tensor = may_be_single(scale);
  const bool is_per_tensor = may_be_per_tensor && call.in(1).count().is(1);
  if (is_per_tensor && block_size > 0) {
    throw call
        .fault(FaultKind::quantization, "{} has a `block_size` of {}, but only one scale", call.node(), block_size)
        .help("remove `block_size`, or give one scale for each block")
        .tolerated(!scale->empty() && call.in(0).rank().value_or(1) == 1);
  }
  if (data && !may_be_per_tensor) {
    if (block_size > 0) check_blocks(call, *data, block_size);
    if (block_size == 0) check_per_axis(call, *data);
  }
  if ((may_be_per_tensor && may_be_single(call.shape(2))) || may_have_shape(call, 2, *scale)) return;
  throw misshapen(call, 2, "zero point", fmt::format("have that of its scale, {}", shape_text(*scale)))
      .help("give one zero point for each scale");
}

ElementType requested_type(const Call& call) {
  return static_cast<ElementType>(call.integer("output_dtype")) == ElementType::undefined
             ? ElementType::undefined
             : call.require_element_type("output_dtype", ElementType::undefined);
}

}  // namespace

// The fault is the scale's and not the node's, so that all nodes that share it make one finding.
void check_scale_values(const Call& call, std::size_t input) {
  const std::optional<std::vector<double>> scales = call.reals(input);
  if (!scales) return;
  // A symmetric quantizer gives each block or channel the sign of its extreme, and 0 to one that holds only zeros.
  const bool dequantizes = call.is("DequantizeLinear");
  const bool may_be_signed = call.integer("block_size") > 0 || (dequantizes && call.in(0).constant != nullptr);
  const bool may_be_zero =
      may_be_signed && dequantizes && std::ranges::any_of(*scales, [](double scale) { return scale != 0; });
  const auto is_unusable = [&](double scale) {
    return !std::isfinite(scale) || (scale < 0 && !may_be_signed) || (scale == 0 && !may_be_zero);
  };
  const auto first = std::ranges::find_if(*scales, is_unusable);
  if (first == scales->end()) return;
  const Value& value = *call.node().input(input);
  const std::string_view sign = may_be_signed ? "not 0" : "greater than 0";
  const std::string message =
      scales->size() == 1
          ? fmt::format("the quantization scale {} is {:g}, but must be finite and {}", value, *first, sign)
          : fmt::format("the quantization scales {} must be finite and {}, but element {} is {:g}", value, sign,
                        first - scales->begin(), *first);
  Fault fault = Fault(FaultKind::quantization, value, message).note("it is used by {}", call.node());
  if (scales->size() > 1) {
    fault.notes.push_back(fmt::format("this holds for {} of its {} elements",
                                      std::ranges::count_if(*scales, is_unusable), scales->size()));
  }
  call.report(
      std::move(fault)
          .help("calibrate again on data that gives the tensor a range; a constant tensor can take a scale of 1")
          .tolerated());
}

void check_parameter(Call& call, std::size_t input, std::string_view role, const std::optional<Expr>& channels) {
  if (may_be_single(call.shape(input)) || (channels && may_have_shape(call, input, {&*channels, 1}))) return;
  throw misshapen(call, input, role,
                  channels ? fmt::format("be a scalar or have shape [{}]", *channels) : "be a scalar")
      .help("give one value for the whole tensor{}", channels ? ", or one for each output channel" : "");
}

void check_matrix_parameter(Call& call, std::size_t input, std::string_view role, std::size_t matrix) {
  if (may_be_single(call.shape(input)) || !call.shape(matrix)) return;
  const bool is_left = matrix == 0;
  std::vector<Expr> dims = to_vector(*call.shape(matrix));
  if (dims.size() < 2) dims.insert(is_left ? dims.begin() : dims.end(), 1);
  const Expr lines = dims[dims.size() - (is_left ? 2 : 1)];
  dims[dims.size() - (is_left ? 1 : 2)] = 1;
  if (call.shape(input)->size() == 1 ? may_have_shape(call, input, {&lines, 1}) : may_have_shape(call, input, dims))
    return;
  throw misshapen(call, input, role, fmt::format("be a scalar or have shape [{}] or {}", lines, shape_text(dims)))
      .help("give one value for all of {}, or one for each of its {}", call.name(matrix), is_left ? "rows" : "columns");
}

void check_tensor_quantization(Call& call, std::size_t scale, std::size_t zero_point,
                               const std::optional<Expr>& channels) {
  check_scale_values(call, scale);
  check_parameter(call, scale, "scale", channels);
  check_parameter(call, zero_point, "zero point", channels);
}

void shapes::quantize(Call& call) {
  const ElementType requested = requested_type(call);
  const ElementType of_zero_point = call.in(2).element;
  if (is_known(requested) && is_known(of_zero_point) && requested != of_zero_point) {
    throw call
        .fault(FaultKind::type, "`output_dtype` of {} is {}, but its zero point {} is {}", call.node(), requested,
               call.name(2), of_zero_point)
        .help("remove `output_dtype`, or give the zero point that type");
  }
  const ElementType otherwise = call.has(2) ? of_zero_point : ElementType::uint8;
  call.set_type(0, is_known(requested) ? requested : otherwise);
  check_granularity(call);
  call.copy_shape(0, 0);
}

void shapes::dequantize(Call& call) {
  const ElementType requested = requested_type(call);
  if (call.version() >= 23) call.set_type(0, is_known(requested) ? requested : call.in(1).element);
  check_granularity(call);
  call.copy_shape(0, 0);
}

void shapes::quantize_dynamically(Call& call) {
  call.copy_shape(0, 0);
  call.set_shape(1, {});
  call.set_shape(2, {});
}

void shapes::convolve_quantized(Call& call) {
  if (!call.node().op->domain.empty()) require_window_lists(call);
  const Channels order = call.integer("channels_last") != 0 ? Channels::last : Channels::first;
  infer_convolution(call, {.weight = 3, .bias = 8, .order = order});
  check_tensor_quantization(call, 1, 2);
  check_tensor_quantization(call, 4, 5, call.dim(3, 0));
  check_tensor_quantization(call, 6, 7);
}

void shapes::convolve_integers(Call& call) {
  infer_convolution(call, {});
  check_parameter(call, 2, "zero point");
  check_parameter(call, 3, "zero point", call.dim(1, 0));
}

void shapes::multiply_quantized(Call& call) {
  infer_matmul(call, 0, 3);
  for (const std::size_t matrix : {0, 3}) {
    check_scale_values(call, matrix + 1);
    check_matrix_parameter(call, matrix + 1, "scale", matrix);
    check_matrix_parameter(call, matrix + 2, "zero point", matrix);
  }
  check_scale_values(call, 6);
}

void shapes::multiply_integers(Call& call) {
  infer_matmul(call, 0, 1);
  check_matrix_parameter(call, 2, "zero point", 0);
  check_matrix_parameter(call, 3, "zero point", 1);
}

}  // namespace onnxlint
