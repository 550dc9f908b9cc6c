// ONNX Runtime's fused attention with a key head for each query head. What only some providers take is left to the
// targets' profiles.

#include "linter/shapes/operators/quantization.h"
#include "linter/shapes/operators/runtime/checks.h"

namespace onnxlint {
namespace {

// The sizes of the attention scores.
struct Scores {
  Expr batch;
  Expr heads;
  Expr queries;
  Expr keys;
};

void check_attention_bias(const Call& call, std::size_t input, const Scores& scores) {
  const auto [batch, heads, queries, keys] = scores;
  require_shape_among(
      call, input,
      {{batch, heads, queries, keys}, {1, heads, queries, keys}, {batch, 1, queries, keys}, {1, 1, queries, keys}},
      "[batch or 1, heads or 1, queries, keys]");
}

void check_mask_index(const Call& call, std::size_t input, const Scores& scores) {
  const auto [batch, heads, queries, keys] = scores;
  require_rank_among(call, input, {1, 2, 3, 4});
  const std::optional<std::size_t> rank = call.in(input).rank();
  if (rank == 1U) {
    require_shape_among(call, input, {{batch}, {batch * 2}, {batch * 3 + 2}}, "[batch], [2*batch] or [3*batch+2]");
  }
  if (rank == 2U) require_shape_among(call, input, {{batch, keys}, {batch, 1}, {1, 1}}, "[batch, keys], or no keys");
  if (rank == 3U) require_shape_among(call, input, {{batch, queries, keys}}, "[batch, queries, keys]");
  const Expr longest = call.dim(input, 2);
  if (rank == 4U) require_shape_among(call, input, {{batch, 1, longest, longest}}, "[batch, 1, longest, longest]");
}

struct Projection {
  Expr key_head;
  Expr value_hidden;
};

// The weight of a node that projects its input to queries, keys and values itself.
Projection check_projection(Call& call, const Expr& heads) {
  call.require_shape(1, {call.dim(0, -1), {}}, "[hidden, query + key + value]");
  const Expr width = call.dim(1, 1);
  call.require_shape(2, {width}, "[query + key + value]");
  const std::span<const std::int64_t> sizes = call.items<std::int64_t>("qkv_hidden_sizes");
  if (sizes.empty()) {
    require_multiple(call, width, 3, "weight's width, which holds queries, keys and values,");
    return {head_size(call, floor_div(width, 3), heads), floor_div(width, 3)};
  }
  if (sizes.size() != 3 || sizes[0] != sizes[1] || std::ranges::min(sizes) < 1) {
    throw call.fault(FaultKind::attribute, "`qkv_hidden_sizes` of {} is {}", call.node(), list_text(sizes))
        .help("give the positive sizes of the queries, keys and values, of which the first two are equal");
  }
  call.require_dim(1, 1, Expr(sizes[0]) + sizes[1] + sizes[2], "the sum of `qkv_hidden_sizes`");
  head_size(call, sizes[2], heads);
  return {head_size(call, sizes[0], heads), sizes[2]};
}

void attend_to_self(Call& call, std::size_t mask, std::size_t past) {
  const Expr heads = call.require_at_least("num_heads", 1);
  const Dims input = call.require_rank(0, 3);
  const Projection projection = check_projection(call, heads);
  call.set_shape(0, {input[0], input[1], projection.value_hidden});

  call.require_shape(past, {2, input[0], heads, {}, projection.key_head}, "[2, batch, heads, past, head size]");
  if (call.has(past)) require_output(call, 1, "when it is given a past");
  const bool is_buffer = call.integer("past_present_share_buffer") != 0;
  const Expr length = call.has(past) ? call.dim(past, 3) + (is_buffer ? 0 : input[1]) : input[1];
  call.set_shape(1, {2, input[0], heads, length, projection.key_head});

  const Scores scores{input[0], heads, input[1], is_buffer && call.has(past) ? Expr() : length};
  check_mask_index(call, mask, scores);
  if (call.is("Attention")) check_attention_bias(call, 5, scores);
}

// The sizes of the keys and values of `MultiHeadAttention`, in whichever layout they come.
struct Memory {
  Expr length;
  Expr key_head;
  Expr value_head;
  bool is_split = false;  // They come head by head, as from a cache.
};

Memory check_memory(Call& call, const Expr& heads) {
  const Expr batch = call.dim(0, 0);
  if (!call.has(1)) {
    require_no_input(call, 2, "without a key");
    if (call.is("DecoderMaskedMultiHeadAttention") && call.in(0).rank() != 5U) {
      const Expr size = head_size(call, call.require_rank(0, 3)[2], heads * 3);
      return {call.dim(0, 1), size, size};
    }
    call.require_shape(0, {batch, {}, heads, 3, {}}, "[batch, sequence, heads, 3, head size] when there is no key");
    return {call.dim(0, 1), call.dim(0, 4), call.dim(0, 4)};
  }
  const Expr hidden = call.require_rank(0, 3)[2];
  const Expr size = head_size(call, hidden, heads);
  if (!call.has(2)) {
    call.require_shape(1, {batch, {}, heads, 2, size}, "[batch, keys, heads, 2, head size] when there is no value");
    return {call.dim(1, 1), size, size};
  }
  require_rank_among(call, 1, {3, 4});
  if (call.in(1).rank() == 4U) {
    call.require_shape(1, {batch, heads, {}, size}, "[batch, heads, keys, head size]");
    require_same_shape(call, 2, 1);
    return {call.dim(1, 2), size, call.dim(2, 3), true};
  }
  if (!call.shape(1)) return {.key_head = size, .is_split = true};
  call.require_shape(1, {batch, {}, hidden}, "[batch, keys, the query's hidden size]");
  call.require_shape(2, {batch, call.dim(1, 1), {}}, "[batch, keys, hidden]");
  return {call.dim(1, 1), size, head_size(call, call.dim(2, 2), heads)};
}

struct HeadInputs {
  std::size_t bias;
  std::size_t mask;
  std::size_t attention_bias;
  std::size_t past;  // The key's. The value's follows, and then the length of what a buffer holds.
};

void attend_by_heads(Call& call, const HeadInputs& inputs) {
  const Expr heads = call.require_at_least("num_heads", 1);
  const Expr batch = call.dim(0, 0);
  const Expr queries = call.dim(0, 1);
  const Memory memory = check_memory(call, heads);
  call.set_shape(0, {batch, queries, heads * memory.value_head});
  call.require_shape(inputs.bias, {heads * (memory.key_head * 2 + memory.value_head)}, "[query + key + value]");

  const std::size_t past = inputs.past;
  require_both_or_neither(call, past, past + 1);
  call.require_shape(past, {batch, heads, {}, memory.key_head}, "[batch, heads, past, head size]");
  // The kernel wants the size of a key's head here, even where the values have another.
  const Expr head = differ(memory.key_head, memory.value_head) ? Expr() : memory.value_head;
  call.require_shape(past + 1, {batch, heads, call.dim(past, 2), head}, "[batch, heads, past, head size]");
  const bool is_buffer = call.has(past) && call.has(past + 2);
  if (is_buffer) require_count(call, past + 2, 1, "the length of the past");
  const Expr length = call.has(past) ? call.dim(past, 2) + (is_buffer ? 0 : memory.length) : memory.length;
  const Scores scores{batch, heads, queries, is_buffer ? Expr() : length};
  require_shape_among(call, inputs.mask,
                      {{batch}, {batch * 3 + 2}, {batch, scores.keys}, {batch, queries, scores.keys}},
                      "[batch], [3*batch+2], [batch, keys] or [batch, queries, keys]");
  check_attention_bias(call, inputs.attention_bias, scores);
  if (memory.is_split) return;
  call.set_shape(1, {batch, heads, length, memory.key_head});
  call.set_shape(2, {batch, heads, length, memory.value_head});
  call.set_shape(3, {batch, heads, queries, scores.keys});
}

}  // namespace

void shapes::self_attention(Call& call) {
  attend_to_self(call, 3, 4);
  if (!call.is("Attention") || !call.has(4)) return;
  require_no_input(call, 5, "together with a past");
  if (call.integer("past_present_share_buffer") == 0) return;
  require_input(call, 6, "when `past_present_share_buffer` is set");
  call.require_scalar(6);
}

void shapes::quantized_attention(Call& call) {
  attend_to_self(call, 5, 8);
  check_tensor_quantization(call, 3, 6);
  check_tensor_quantization(call, 4, 7, call.dim(1, 1));
}

void shapes::multi_head_attention(Call& call) {
  attend_by_heads(call, {.bias = 3, .mask = 4, .attention_bias = 5, .past = 6});
}

void shapes::decoder_attention(Call& call) {
  attend_by_heads(call, {.bias = 10, .mask = 3, .attention_bias = 4, .past = 5});
  require_shape_among(call, 0, {{{}, 1, {}}}, "[batch, one token, hidden]");
}

void shapes::packed_self_attention(Call& call) {
  const Expr tokens = call.require_rank(0, 2)[0];
  call.set_shape(0, {tokens, check_projection(call, call.require_at_least("num_heads", 1)).value_hidden});
}

void shapes::packed_multi_head_attention(Call& call) {
  require_rank_among(call, 0, {2, 4});
  call.set_shape(0, {call.dim(0, 0), call.has(2) ? call.dim(2, 1) : call.dim(0, 1) * call.dim(0, 3)});
}

void shapes::remove_padding(Call& call) {
  const Dims input = call.require_rank(0, 3);
  call.set_shape(0, {{}, input[2]});
  call.set_shape(1, {input[0], input[1]});
  call.set_shape(2, {input[0] + 1});
  call.set_shape(3, {1});
}

void shapes::restore_padding(Call& call) {
  const Dims offsets = call.require_rank(1, 2);
  call.set_shape(0, {offsets[0], offsets[1], call.require_rank(0, 2)[1]});
}

void shapes::keep_input_shape(Call& call) { call.set_shape(0, to_vector(call.require_rank(0, 3))); }

}  // namespace onnxlint
