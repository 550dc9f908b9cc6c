// ONNX Runtime's attention in which several query heads share a key head.

#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

enum Input : std::uint8_t {
  query,
  key,
  value,
  past_key,
  past_value,
  lengths,
  total_length,
  cosines,
  sines,
  positions,
  attention_bias,
  head_sink,
  key_scale,
  value_scale,
  query_norm,
  key_norm,
  query_lengths,
};

struct Heads {
  Expr count;
  Expr shared;
  Expr size;
};

Heads heads_of(Call& call) {
  const std::int64_t count = call.require_at_least("num_heads", 1);
  const std::int64_t shared = call.require_at_least("kv_num_heads", 1);
  if (count % shared != 0) {
    throw call
        .fault(FaultKind::attribute, "`num_heads` of {} is {}, which is not a multiple of `kv_num_heads`, {}",
               call.node(), count, shared)
        .help("each key head must serve the same number of query heads");
  }
  // Without a key, the query holds the keys and values too.
  return {count, shared, head_size(call, call.dim(query, -1), call.has(key) ? count : Expr(shared) * 2 + count)};
}

Heads check_projections(Call& call) {
  const Dims dims = call.require_rank(query, 3);
  require_both_or_neither(call, key, value);
  const Heads heads = heads_of(call);
  require_multiple(call, heads.size, 8, "head size");
  // A layer that shares another's cache adds no keys.
  const Expr length = differ(call.dim(key, 1), 0, Sizes::may_be_zero) ? dims[1] : call.dim(key, 1);
  for (const Input input : {key, value}) {
    call.require_shape(input, {dims[0], length, heads.shared * heads.size},
                       "[batch, sequence, `kv_num_heads` * head size]");
  }
  call.set_shape(0, {dims[0], dims[1], heads.count * heads.size});
  return heads;
}

// Exporters leave the head size open, so that one file serves quantized caches too: nothing here pins it.
void check_cache(Call& call, const Heads& heads, const Expr& width) {
  require_both_or_neither(call, past_key, past_value);
  for (const Input past : {past_key, past_value}) {
    call.require_shape(
        past, {call.dim(query, 0), heads.shared, call.dim(past_key, 2), call.dim(past, 3).number() ? width : Expr()},
        "[batch, `kv_num_heads`, past, head size]");
  }
}

void check_rotary_table(Call& call, std::size_t table, const Heads& heads) {
  if (call.integer("do_rotary") == 1) require_input(call, table, "when `do_rotary` is set");
  require_both_or_neither(call, table, table + 1);
  if (!call.has(table)) return;
  const Expr pairs = call.require_rank(table, 2)[1];
  require_same_shape(call, table + 1, table);
  require_multiple(call, heads.size, 16, "head size, when it rotates,");
  require_multiple(call, pairs, 8, "number of rotated pairs");
  if (!is_at_most(heads.size + 1, pairs * 2)) return;
  throw call
      .fault(FaultKind::shape, "{} needs {} to be at most half a head wide, that is {}, but it has shape {}",
             call.node(), call.name(table), floor_div(heads.size, 2), shape_text(*call.shape(table)))
      .help("build `cos_cache` and `sin_cache` for a head size of {}", heads.size);
}

void check_lengths(Call& call) {
  const Expr added = call.dim(call.has(key) ? key : query, 1);
  require_count(call, lengths, call.dim(query, 0), "one for each sample");
  require_count(call, total_length, 1, "the longest sequence");
  const bool slides = call.integer("sliding_window_cache") == 1;
  const bool is_bound = slides || call.has(query_lengths);
  require_values_within(call, total_length, is_bound ? 1 : max(1, added), call.dim(cosines, 0), "length");
  if (is_bound) return;
  const Expr room = max(call.has(past_key) ? call.dim(past_key, 2) : 0, call.scalar(total_length));
  require_values_within(call, lengths, 0, room - 1, "last position");
}

// Returns how many elements of the cache hold one head.
Expr check_cache_quantization(Call& call, const Heads& heads) {
  const std::int64_t bits = require_among(call, "kv_cache_bit_width", {0, 4, 8});
  for (const auto& [attribute, scale] : {std::pair("k_quant_type", key_scale), {"v_quant_type", value_scale}}) {
    const std::string_view kind = require_word(call, attribute, {"NONE", "PER_TENSOR", "PER_CHANNEL"});
    if (kind == "NONE") continue;
    require_input(call, scale, "when the cache is quantized");
    require_count(call, scale, kind == "PER_TENSOR" ? 1 : heads.shared * heads.size, quote(attribute));
  }
  return bits == 4 ? floor_div(heads.size, 2) : heads.size;
}

void check_options(Call& call, const Heads& heads) {
  const Expr batch = call.dim(query, 0);
  const Expr queries = call.dim(query, 1);
  if (require_among(call, "causal", {0, 1}, 1) == 0) require_among(call, "local_window_size", {-1}, -1);
  if (call.integer("sliding_window_cache") == 1) {
    call.require_at_least("local_window_size", 1);
    require_input(call, past_key, "when `sliding_window_cache` is set");
  }
  if (require_among(call, "qk_output", {0, 1, 2}) != 0) require_output(call, 3, "when `qk_output` is set");
  if (call.node().output(3)) check_leniently(call, [&] { call.require_at_least("qk_output", 1); });
  require_shape_among(call, positions, {{batch, {}}}, "[batch, sequence]");
  require_shape_among(
      call, attention_bias,
      {{batch, heads.count, queries, {}}, {1, heads.count, queries, {}}, {batch, 1, queries, {}}, {1, 1, queries, {}}},
      "[batch or 1, heads or 1, queries, keys]");
  call.require_shape(head_sink, {heads.count}, "[heads]");
  require_both_or_neither(call, query_norm, key_norm);
  for (const Input weight : {query_norm, key_norm}) call.require_shape(weight, {heads.size}, "[head size]");
  call.require_shape(query_lengths, {batch}, "[batch]");
}

}  // namespace

void shapes::group_query_attention(Call& call) {
  const Heads heads = check_projections(call);
  const Expr width = check_cache_quantization(call, heads);
  check_cache(call, heads, width);
  check_rotary_table(call, cosines, heads);
  check_lengths(call);
  check_options(call, heads);
  if (call.node().output(1)) require_output(call, 2, "together with `present_key`");
  if (call.node().output(2)) require_output(call, 1, "together with `present_value`");

  // A cache may be a buffer with room to spare, and one that slides never grows.
  const Expr past = call.has(past_key) ? call.dim(past_key, 2) : 0;
  const Expr length = call.integer("sliding_window_cache") == 1 ? past : max(past, call.scalar(total_length));
  for (const std::size_t present : {1, 2}) {
    if (!call.has(past_key) && !call.has(key_scale)) call.set_type(present, call.in(query).element);
    call.set_shape(present,
                   {call.dim(query, 0), heads.shared, length, call.has(past_key) ? call.dim(past_key, 3) : width});
  }
  call.set_shape(3, {call.dim(query, 0), heads.count, call.dim(query, 1), call.scalar(total_length)});
}

void shapes::sparse_attention(Call& call) {
  constexpr std::size_t table = 9;
  const Heads heads = check_projections(call);
  check_cache(call, heads, heads.size);
  call.require_at_least("sparse_block_size", 1);
  call.require_shape(6, {call.require_rank(5, 2)[0], {}}, "[layouts, blocks]");
  call.require_scalar(7);
  if (call.integer("do_rotary") == 1) check_rotary_table(call, table, heads);
  call.copy_shape(1, past_key);
  call.copy_shape(2, past_value);
}

// The tokens of all samples are joined, and the caches are changed in place.
void shapes::paged_attention(Call& call) {
  call.copy_shape(1, past_key);
  call.copy_shape(2, past_value);
  const Expr tokens = call.require_rank(query, 2)[0];
  const bool is_plain = call.string("kv_cache_layout", "SEPARATE") == "SEPARATE" && !call.given("v_head_size");
  const std::optional<Heads> heads = is_plain ? std::optional(heads_of(call)) : std::nullopt;
  call.set_shape(0, {tokens, heads ? heads->count * heads->size : Expr()});
}

}  // namespace onnxlint
