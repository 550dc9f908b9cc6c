// ONNX Runtime's layers that carry a state of a fixed size from token to token, and its searches for a sequence.

#include "linter/analysis/inference/operators/runtime_checks.h"

namespace onnxlint {
namespace {

// With a `state_window`, the states after the last few tokens are stacked.
void carry_state(Call& call, std::size_t input, std::vector<Expr> dims, std::string_view why) {
  if (const std::int64_t window = call.require_at_least("state_window", 0); window > 0)
    dims.insert(dims.begin(), window);
  call.require_shape(input, dims, why);
  call.set_shape(1, dims);
}

void attend_linearly(Call& call) {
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

void gate_linear_attention(Call& call) {
  call.require_rank_at_least(0, 1);
  for (const std::size_t input : {1, 2}) require_count(call, input, call.dim(0, -1), "one for each head");
  if (call.node().output(1)) {
    require_input(call, 3, "for its output `beta`");
    require_same_shape(call, 3, 0);
  }
  call.copy_shape(0, 0);
  call.copy_shape(1, 0);
}

void convolve_causally(Call& call) {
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

void convolve_ragged(Call& call) {
  call.require_one_of("activation", {"none", "silu", "swish"});
  call.copy_shape(0, 0);
  call.copy_shape(1, 4);
}

void search_beams(Call& call) {
  const Expr batch = call.dim(0, 0);
  call.set_shape(0, {batch, call.scalar(4), call.scalar(1)});
  call.set_shape(1, {batch, call.scalar(4)});
}

void search_greedily(Call& call) { call.set_shape(0, {call.dim(0, 0), call.scalar(1)}); }

}  // namespace

void add_runtime_state_operators(OperatorTable& table) {
  table.add({"com.microsoft.LinearAttention"}, attend_linearly);
  table.add({"com.microsoft.LinearAttentionGate"}, gate_linear_attention);
  table.add({"com.microsoft.CausalConvWithState"}, convolve_causally);
  table.add({"com.microsoft.VarlenCausalConvWithState"}, convolve_ragged);
  table.add({"com.microsoft.BeamSearch", "com.microsoft.WhisperBeamSearch"}, search_beams);
  table.add({"com.microsoft.GreedySearch", "com.microsoft.Sampling"}, search_greedily);
}

}  // namespace onnxlint
