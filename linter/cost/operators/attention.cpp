// Fused attention costs what the same attention costs when it is spelled out: masks and windows save nothing.

#include "linter/cost/work.h"

namespace onnxlint {
namespace {

struct Attending {
  Amount query_elements;
  Amount rows;  // Of scores: one for each query of each head.
  Amount keys;
};

// Queries times keys, the softmax, and scores times values.
Work attend_with(Call& call, const Attending& sizes) {
  const Work for_each_key =
      products(sizes.query_elements + elements_of(call.out(0))) + operations(sizes.rows * normalizing_operations);
  return for_each_key * sizes.keys;
}

// For a query of shape [batch, sequence, ...].
Amount score_rows(const Call& call, std::string_view heads) {
  return Amount(call.dim(0, 0)) * call.dim(0, 1) * call.integer(heads);
}

// A cache that is a buffer already has room for the new keys, and counts as full.
Amount keys_with_past(const Call& call, const Expr& added) {
  const std::size_t past = input_named(call, {"past", "past_key"});
  if (!call.has(past)) return added;
  const bool is_buffer =
      call.integer("past_present_share_buffer") != 0 || call.has(input_named(call, {"past_sequence_length"}));
  return call.dim(past, -2) + (is_buffer ? 0 : added);
}

}  // namespace

Work work::attention(Call& call) {
  const Amount rows = call.in(0).rank() == 4U ? volume(call.shape(0)->first(3)) : score_rows(call, "q_num_heads");
  return attend_with(call, {elements_of(call.in(0)), rows, keys_with_past(call, call.dim(1, -2))});
}

Work work::projecting_attention(Call& call) {
  const Amount tokens = Amount(call.dim(0, 0)) * call.dim(0, 1);
  const Expr value_width = call.out(0).rank() == 3U ? call.out(0).shape->back() : Expr();
  const Amount queries = tokens * floor_div(call.dim(1, 1) - value_width, 2);
  const Work projection = products(elements_of(call.in(1))) + operations(call.has(2) ? call.dim(1, 1) : 0);
  return (projection * tokens) +
         attend_with(call, {queries, score_rows(call, "num_heads"), keys_with_past(call, call.dim(0, 1))});
}

// Without a key, the query holds the keys and values too. Keys of rank 4 come head by head.
Work work::multi_head_attention(Call& call) {
  const Expr added = call.has(1) ? call.dim(1, call.in(1).rank() == 4U ? 2 : 1) : call.dim(0, 1);
  const Amount queries = elements_of(call.has(1) ? call.in(0) : call.out(0));
  return attend_with(call, {queries, score_rows(call, "num_heads"), keys_with_past(call, added)});
}

Work work::grouped_attention(Call& call) {
  const Expr total = call.scalar(input_named(call, {"total_sequence_length"}));
  const Amount keys = total.is_explicit() ? total : keys_with_past(call, call.dim(0, 1));
  return attend_with(call, {elements_of(call.out(0)), score_rows(call, "num_heads"), keys});
}

// Each token writes the state and reads it; the delta rule reads it once more.
Work work::linear_attention(Call& call) {
  const Expr packed_key = call.has(1) ? call.dim(0, -1) : call.dim(input_named(call, {"initial_state"}), -1);
  const Expr key_size = floor_div(packed_key, call.integer("q_num_heads", 1));
  const std::int64_t passes = call.string("update_rule").ends_with("delta") ? 3 : 2;
  return products(elements_of(call.out(0)) * key_size * passes);
}

}  // namespace onnxlint
