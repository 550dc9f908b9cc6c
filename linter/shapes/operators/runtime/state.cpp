// ONNX Runtime's layers that carry a state of a fixed size from token to token, and its searches for a sequence.

#include "linter/shapes/operators/runtime/checks.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// With a `state_window`, the states after the last few tokens are stacked.
void carry_state(Call& call, std::size_t input, std::vector<Expr> dims, std::string_view why) {
  if (const std::int64_t window = call.require_at_least("state_window", 0); window > 0)
    dims.insert(dims.begin(), window);
  call.require_shape(input, dims, why);
  call.set_shape(1, dims);
}

void require_input_only_if(const Call& call, std::size_t input, bool is_used, std::string_view attribute) {
  const std::string when = fmt::format("with this {}", quote(attribute));
  is_used ? require_input(call, input, when) : require_no_input(call, input, when);
}

void check_delta_options(const Call& call) {
  const std::string_view rule = call.require_one_of("update_rule", {"gated_delta", "linear", "gated", "delta"});
  require_input_only_if(call, 4, rule.starts_with("gated"), "update_rule");
  require_input_only_if(call, 5, rule.ends_with("delta"), "update_rule");
  const bool computes_gate =
      call.require_one_of("gate_activation", {"none", "softplus", "qwen", "sigmoid", "kda"}) != "none";
  for (const std::size_t input : {7, 8}) require_input_only_if(call, input, computes_gate, "gate_activation");
  call.require_one_of("beta_activation", {"none", "sigmoid"});
  call.require_at_least("chunk_size", 1);
  check_range(call, "state_update_capacity", 0, 8);
  require_input_only_if(call, 9, call.integer("state_update_capacity") > 0, "state_update_capacity");
}

}  // namespace

void shapes::linear_attention(Call& call) {
  const std::string_view rule = call.require_one_of("update_rule", {"gated_delta", "linear", "gated", "delta"});
  const Expr heads = call.require_at_least("q_num_heads", 1);
  const Expr shared = call.require_at_least("kv_num_heads", 1);
  require_multiple(call, max(heads, shared), min(heads, shared), "greater number of heads");
  const Dims query = call.require_rank(0, 3);
  for (const std::size_t input : {1, 2})
    call.require_shape(input, {query[0], query[1], {}}, "[batch, sequence, hidden]");
  const Expr key_size = head_size(call, query[2], heads, "q_num_heads");
  const Expr value_size = head_size(call, call.dim(2, 2), shared, "kv_num_heads");
  require_multiple(call, call.dim(1, 2), key_size, "key's hidden size");
  require_multiple(call, shared, floor_div(call.dim(1, 2), key_size), "`kv_num_heads`");
  if (rule.starts_with("gated")) {
    require_input(call, 4, "for a gated `update_rule`");
    require_shape_among(call, 4, {{query[0], query[1], shared}, {query[0], query[1], shared * key_size}},
                        "[batch, sequence, key heads or key heads * key size]");
  }
  if (rule.ends_with("delta")) {
    require_input(call, 5, "for a delta `update_rule`");
    require_shape_among(call, 5, {{query[0], query[1], shared}, {query[0], query[1], 1}},
                        "[batch, sequence, key heads or 1]");
  }
  call.set_shape(0, {query[0], query[1], max(heads, shared) * value_size});
  if (!call.has(3)) call.set_type(1, call.in(0).element);
  carry_state(call, 3, {query[0], shared, key_size, value_size}, "[batch, key heads, key size, value size]");
}

void shapes::gate_linear_attention(Call& call) {
  call.require_rank_at_least(0, 1);
  for (const std::size_t input : {1, 2}) require_count(call, input, call.dim(0, -1), "one for each head");
  if (call.node().output(1)) {
    require_input(call, 3, "for its output `beta`");
    require_same_shape(call, 3, 0);
  }
  keep_shape_twice(call);
}

void shapes::convolve_with_state(Call& call) {
  call.require_one_of("activation", {"none", "silu", "swish"});
  const bool is_last = require_among(call, "channels_last", {0, 1}) == 1;
  const std::int64_t dilation = call.require_at_least("dilation", 1, 1);
  const auto is_set = [&](std::string_view attribute) { return call.require_at_least(attribute, 0) != 0; };
  const bool has_own_layout = require_among(call, "state_channels_last", {-1, 0, 1}, -1) != -1;
  const auto options = {"input_channels", "input_channel_offset", "state_length", "state_update_capacity"};
  if ((std::ranges::count_if(options, is_set) != 0 || has_own_layout || call.node().output(2)) && !is_last) {
    throw call
        .fault(FaultKind::attribute, "{} has options for its channels or state that need `channels_last`", call.node())
        .help("put the channels last, or leave those options out");
  }
  if (is_set("input_channels") || is_set("input_channel_offset")) return;
  call.copy_shape(0, 0);
  const bool is_plain = require_among(call, "ndim", {1, 2, 3}) == 1 && !is_set("state_length") && !has_own_layout;
  if (!is_plain || !call.shape(0)) return;

  is_last ? call.require_rank_at_least(0, 3) : static_cast<void>(call.require_rank(0, 3));
  std::vector<Expr> state = to_vector(*call.shape(0));
  const Expr channels = is_last ? product(call.shape(0)->subspan(2)) : state[1];
  call.require_shape(1, {channels, 1, {}}, "[channels, 1, kernel]");
  call.require_shape(2, {channels}, "[channels]");
  state[is_last ? 1 : 2] = (call.dim(1, 2) - 1) * dilation;
  carry_state(call, 3, state,
              is_last ? "[batch, (kernel-1)*dilation, channels]" : "[batch, channels, (kernel-1)*dilation]");
}

// The heads are axes of their own, unless one tensor packs queries, keys and values, and the state tells them apart.
void shapes::apply_delta_rule(Call& call) {
  constexpr std::size_t state = 6;
  check_delta_options(call);
  require_both_or_neither(call, 1, 2);
  const bool is_packed = !call.has(1);
  if (is_packed) require_input(call, state, "when queries, keys and values are packed");
  is_packed ? require_rank_among(call, 0, {2, 3}) : require_rank_among(call, 0, {3, 4});
  const Dims given = call.require_rank(state, 4);
  if (!call.shape(0)) return;
  const Dims tokens = call.shape(0)->first(call.shape(0)->size() - (is_packed ? 1 : 2));
  const auto for_each_token = [&](std::initializer_list<Expr> sizes) { return concatenated({tokens, Dims(sizes)}); };
  // The kernel counts the tokens, however the axes before the heads divide them.
  const auto require_heads = [&](std::size_t input, const Expr& width) {
    require_count(call, input, product(tokens) * width, "its share for each token");
  };
  const Expr heads = is_packed ? given[1] : call.dim(2, -2);
  const Expr size = is_packed ? given[2] : call.dim(2, -1);
  const Expr key_size = is_packed ? given[3] : call.dim(0, -1);
  if (is_packed) {
    require_multiple(call, call.dim(0, -1) - heads * size, key_size * 2, "packed width, less the values,");
  } else {
    for (const std::size_t input : {1, 2}) call.require_rank(input, tokens.size() + 2);
    call.require_dim(1, -1, key_size, "the query's head size");
    call.require_dim(1, -2, call.dim(0, -2), "the query's number of heads");
    require_heads(1, call.dim(0, -2) * key_size);
    require_heads(2, heads * size);
    require_multiple(call, max(heads, call.dim(0, -2)), min(heads, call.dim(0, -2)), "greater number of heads");
  }
  require_shape_among(call, 4, {for_each_token({heads}), for_each_token({heads, key_size})},
                      "[tokens..., value heads] or [tokens..., value heads, key size]");
  require_shape_among(call, 5, {for_each_token({heads})}, "[tokens..., value heads]");
  const Expr batch = tokens.size() == 2 ? tokens[0] : given[0];
  call.require_shape(state, {batch, heads, size, key_size}, "[batch, value heads, value size, key size]");
  call.set_shape(0, for_each_token({is_packed ? heads : max(heads, call.dim(0, -2)), size}));
  call.set_shape(1, {batch, heads, size, key_size});
}

void shapes::hash_ngrams(Call& call) {
  const Dims ids = call.require_rank(0, 2);
  const Expr history = Expr(call.require_at_least("max_ngram_size", 2)) - 1;
  const Expr heads = history * call.require_at_least("n_head_per_ngram", 1);
  if (is_at_most(call.require_rank(1, 1)[0], history))
    call.require_shape(1, {history + 1}, "[`max_ngram_size`, or more]");
  for (const std::size_t input : {2, 4}) call.require_shape(input, {heads}, "[heads of all n-grams]");
  require_values_within(call, 2, 1, {}, "size");
  call.require_shape(3, {ids[0], history}, "[batch, `max_ngram_size` - 1]");
  call.set_shape(0, {ids[0], ids[1], heads});
  call.set_shape(1, {ids[0], history});
}

void shapes::convolve_ragged(Call& call) {
  call.require_one_of("activation", {"none", "silu", "swish"});
  call.copy_shape(0, 0);
  call.copy_shape(1, 4);
}

void shapes::search_beams(Call& call) {
  const Expr batch = call.dim(0, 0);
  call.set_shape(0, {batch, call.scalar(4), call.scalar(1)});
  call.set_shape(1, {batch, call.scalar(4)});
}

void shapes::search_greedily(Call& call) { call.set_shape(0, {call.dim(0, 0), call.scalar(1)}); }

}  // namespace onnxlint
