// How ONNX Runtime's own operators tell positions apart: embeddings, rotations and biases.

#include "linter/shapes/operators/quantization.h"
#include "linter/shapes/operators/runtime/checks.h"

namespace onnxlint {
namespace {

void require_positions(Call& call, std::size_t table, const Expr& tokens) {
  if (call.fits(tokens, call.dim(table, 0), "needs {0} positions in {2}, which has {1}", table)) return;
  throw call
      .fault(FaultKind::shape, "{} is given {} tokens, but {} has only {} positions", call.node(), tokens,
             call.name(table), call.dim(table, 0))
      .help("shorten the sequences, or build the table for the longest");
}

// Checks the input against the tables, and returns the length of its sequences.
Expr check_rotation(Call& call) {
  require_rank_among(call, 0, {3, 4});
  const Expr pairs = call.require_rank(2, 2)[1];
  require_same_shape(call, 3, 2);
  call.copy_shape(0, 0);
  const std::int64_t partial = call.require_at_least("rotary_embedding_dim", 0);
  const std::int64_t heads = call.require_at_least("num_heads", partial > 0 ? 1 : 0);
  if (!call.shape(0)) return {};

  const bool is_split = call.in(0).rank() == 4U;
  Expr size = call.dim(0, 3);
  if (!is_split && heads > 0) size = head_size(call, call.dim(0, 2), heads);
  if (!is_split && heads == 0)
    require_multiple(call, call.dim(0, 2), pairs * 2, "hidden size, which holds whole heads,");
  if (is_at_most(size + 1, partial) && size.number()) {
    throw call.fault(FaultKind::shape, "{} cannot rotate {} elements of a head of size {}", call.node(), partial, size)
        .help("set `rotary_embedding_dim` to an even number, up to the head size");
  }
  const Expr half = floor_div(size, 2);
  require_shape_among(call, 2, {{{}, partial > 0 ? partial / 2 : half}, {{}, half}},
                      "[positions, rotated elements / 2]");
  const Expr length = call.dim(0, is_split ? 2 : 1);
  if (call.integer("is_packed_batching") == 0) require_positions(call, 2, length);
  return length;
}

}  // namespace

void shapes::rotate_by_position(Call& call) {
  const Expr length = check_rotation(call);
  require_shape_among(call, 1, {{call.dim(0, 0), length}, {1}, {}}, "[batch, sequence], or one first position");
  const bool is_offset = call.in(1).rank() < 2U;
  require_values_within(call, 1, 0, call.dim(2, 0) - (is_offset ? length : 1), "position");
}

void shapes::rotate_by_streams(Call& call) {
  const Expr length = check_rotation(call);
  if (call.in(0).rank() == 3U) call.require_at_least("num_heads", 1);
  require_among(call, "mrope_layout", {0, 1});
  call.require_shape(1, {3, call.dim(0, 0), length}, "[3, batch, sequence]");
  require_values_within(call, 1, 0, call.dim(2, 0) - 1, "position");
  const std::span<const std::int64_t> sections = call.items<std::int64_t>("mrope_section");
  const std::int64_t partial = call.integer("rotary_embedding_dim");
  const Expr pairs = partial > 0 ? partial / 2 : call.dim(2, 1);
  if (sections.size() == 3 && std::ranges::min(sections) >= 0 &&
      !differ(Expr(sections[0]) + sections[1] + sections[2], pairs)) {
    return;
  }
  throw call.fault(FaultKind::attribute, "`mrope_section` of {} is {}", call.node(), list_text(sections))
      .help("divide the {} rotated pairs among time, height and width", pairs);
}

void shapes::rotate_both(Call& call) {
  call.copy_shape(0, 1);
  call.copy_shape(1, 1);
}

void shapes::embed_and_normalize(Call& call) {
  const Dims ids = call.require_rank(0, 2);
  const Expr hidden = call.require_rank(2, 2)[1];
  for (const std::size_t table : {3, 4}) call.require_shape(table, {{}, hidden}, "[entries, hidden]");
  for (const std::size_t parameter : {5, 6}) call.require_shape(parameter, {hidden}, "[hidden]");
  for (const std::size_t companion : {1, 7}) require_same_shape(call, companion, 0);
  if (call.has(1)) require_input(call, 4, "together with `segment_ids`");
  require_values_within(call, 0, 0, call.dim(2, 0) - 1, "token");
  require_values_within(call, 1, 0, call.dim(4, 0) - 1, "segment");
  call.set_shape(0, {ids[0], ids[1], hidden});
  call.set_shape(1, {ids[0]});
  call.set_shape(2, {ids[0], ids[1], hidden});
  require_epsilon(call);
  const bool is_quantized = call.is("QEmbedLayerNormalization");
  if (!is_quantized && call.has(8)) {
    require_shape_among(call, 8, {{ids[0], ids[1]}, {1, ids[1]}}, "[batch or 1, sequence]");
    require_values_within(call, 8, 0, call.dim(3, 0) - 1, "position");
  } else {
    require_positions(call, 3, ids[1]);
  }
  for (std::size_t scale = 8; is_quantized && scale < 13; ++scale) check_tensor_quantization(call, scale, scale + 5);
}

void shapes::relative_position_bias(Call& call) {
  call.set_shape(0, {1, call.dim(0, 1), call.scalar(1), call.scalar(2)});
}

// The bias that it is given may be one for all samples.
void shapes::gate_position_bias(Call& call) {
  const Dims bias = call.require_rank(2, 4);
  call.set_shape(0, {call.dim(call.has(6) ? 6 : 0, 0), bias[1], bias[2], bias[3]});
}

}  // namespace onnxlint
