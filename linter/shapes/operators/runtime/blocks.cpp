// ONNX Runtime's operators on weights that are packed to a few bits, with a scale for each block.

#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// The weight is packed, so attributes give its shape.
void multiply(Call& call, std::string_view inner, std::string_view outer) {
  const std::int64_t width = call.require_at_least(inner, 0);
  const std::optional<std::vector<Expr>> dims = with_last_size(call, 0, call.require_at_least(outer, 0));
  call.require_rank_at_least(0, 1);
  call.require_dim(0, -1, width, fmt::format("its {}", quote(inner)));
  if (dims) call.set_shape(0, *dims);
}

// Older releases read such a tensor as a flat list, and so take any shape that has the right number of elements.
void require_packed(const Call& call, std::size_t input, const std::vector<std::vector<Expr>>& shapes,
                    std::string_view why) {
  try {
    require_shape_among(call, input, shapes, why);
  } catch (Fault& fault) {
    Fault explained = std::move(fault)
                          .note("`K` is {}, `N` is {}, `bits` is {} and `block_size` is {}", call.integer("K"),
                                call.integer("N"), call.integer("bits"), call.integer("block_size"))
                          .help("make the attributes say how the weights were quantized, or quantize them again");
    if (differ(call.in(input).count(), product(shapes.front()))) throw std::move(explained);
    call.report(std::move(explained).note("only older releases of ONNX Runtime take it").tolerated());
  }
}

void check_gathered_scales(Call& call, std::vector<Expr> dims, std::size_t axis, std::int64_t per_byte) {
  const bool is_real = is_float(call.in(0).element);
  const bool is_one_block = is_real && call.integer("block_size") == 0;
  dims[axis] = is_one_block ? 1 : ceil_div(dims[axis] * per_byte, require_block_size(call));
  call.require_rank(2, dims.size());
  for (std::size_t other = 0; is_real && other < dims.size(); ++other) {
    if (other != axis && !differ(call.dim(2, static_cast<std::int64_t>(other)), 1)) dims[other] = {};
  }
  call.require_shape(2, dims, "[that of the data, with blocks along `quantize_axis`]");
  if (is_real) require_no_input(call, 3, "when the data are floats");
  dims[axis] = ceil_div(dims[axis], per_byte);
  call.require_shape(3, dims, "[that of the scales, packed as the data are]");
}

}  // namespace

void shapes::multiply_by_blocks(Call& call) {
  const std::int64_t bits = require_among(call, "bits", {2, 4, 8});
  const std::int64_t block_size = require_block_size(call);
  multiply(call, "K", "N");
  const Expr inner = call.integer("K");
  const Expr columns = call.integer("N");
  call.require_shape(5, {columns}, "[N]");
  // An empty weight leaves the projection out.
  if (call.in(1).count().is(0) && call.in(1).rank() == 3U) return;

  const Expr blocks = ceil_div(inner, block_size);
  require_packed(call, 2, {{columns, blocks}, {columns * blocks}}, "[N, blocks] or [N*blocks]");
  if (call.in(1).element == ElementType::uint8 && call.integer("weight_prepacked") == 0) {
    require_packed(call, 1, {{columns, blocks, Expr(block_size / 8) * bits}}, "[N, blocks, bytes of a block]");
  }
  if (call.in(3).element == ElementType::uint8) {
    const Expr bytes = ceil_div(blocks * bits, 8);
    require_packed(call, 3, {{columns, bytes}, {columns * bytes}}, "[N, packed blocks] or [N*packed blocks]");
  } else if (is_float(call.in(3).element)) {
    require_packed(call, 3, {{columns, blocks}, {columns * blocks}}, "[N, blocks] or [N*blocks]");
    if (types_differ(call.in(3), call.in(2))) {
      throw call
          .fault(FaultKind::type, "{} needs its zero points to be uint8 or {}, as its scales are, but {} is {}",
                 call.node(), type_text(call.in(2)), call.name(3), type_text(call.in(3)))
          .help("convert the zero points together with the scales")
          .tolerated(!call.always_runs());
    }
  }
  require_shape_among(call, 4, {{inner}, {blocks * block_size}}, "[K], or that rounded up to whole blocks");
  require_values_within(call, 4, 0, blocks - 1, "block");
}

// The blocks run through the whole weight. Its kernel takes tensors that are too long.
void shapes::multiply_by_codes(Call& call) {
  require_among(call, "quant_type", {0, 1});
  const std::int64_t block_size = require_block_size(call);
  call.integer("transB", 1) == 0 ? multiply(call, "N", "K") : multiply(call, "K", "N");
  const Expr weights = Expr(call.integer("K")) * call.integer("N");
  const auto require_enough = [&](std::size_t input, const Expr& count, std::string_view why) {
    check_strictly_if(!is_at_most(count, call.in(input).count()), call,
                      [&] { require_count(call, input, count, why); });
  };
  require_enough(1, ceil_div(weights, 2), "K*N weights of 4 bits");
  require_enough(2, ceil_div(weights, block_size), "one for each block");
}

void shapes::multiply_by_three(Call& call) {
  multiply(call, "K", "Nq");
  if (const auto dims = with_last_size(call, 0, call.require_at_least("Nkv", 0))) {
    for (const std::size_t output : {1, 2}) call.set_shape(output, *dims);
  }
  call.copy_shape(3, 0);
}

void shapes::multiply_by_attributes(Call& call) {
  multiply(call, "K", "N");
  call.copy_shape(1, 0);
}

void shapes::multiply_by_rows(Call& call) {
  if (const auto dims = with_last_size(call, 0, call.require_rank(1, 2)[0])) call.set_shape(0, *dims);
}

void shapes::gather_by_blocks(Call& call) {
  const ElementType element = call.in(0).element;
  const bool is_packed = element == ElementType::uint8;
  if (is_integer(element) && !is_packed) require_among(call, "bits", {4}, 4);
  const std::int64_t per_byte = is_packed ? 8 / require_among(call, "bits", {2, 4, 8}, 4) : 1;
  if (!call.shape(0) || !is_known(element)) return;
  std::vector<Expr> dims = to_vector(*call.shape(0));
  const std::size_t axis = call.require_axis(call.integer("gather_axis"), dims.size(), "`gather_axis`");
  const std::size_t quantized = call.require_axis(call.integer("quantize_axis"), dims.size(), "`quantize_axis`");
  if (is_packed && (axis != 0 || quantized + 1 != dims.size() || axis == quantized)) {
    throw call
        .fault(FaultKind::attribute, "{} gathers packed bytes along axis {}, in blocks along axis {}", call.node(),
               axis, quantized)
        .help("with uint8 data, `gather_axis` must be the first axis and `quantize_axis` the last");
  }
  check_gathered_scales(call, dims, quantized, per_byte);
  if (!call.shape(1)) return;
  dims.back() = dims.back() * per_byte;
  call.set_shape(0, concatenated({Dims(dims).first(axis), *call.shape(1), Dims(dims).subspan(axis + 1)}));
}

void shapes::gather_rows(Call& call) {
  call.set_type(0, call.require_element_type("output_dtype", ElementType::bfloat16));
  call.require_rank(0, 2);
  const std::int64_t width = call.require_at_least("K", 1);
  if (const Shape dims = call.shape(1)) call.set_shape(0, with_axis(*dims, dims->size(), width));
}

}  // namespace onnxlint
