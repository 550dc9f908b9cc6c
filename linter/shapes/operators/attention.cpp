// The standard attention operators, and those that prepare their inputs.

#include <utility>

#include "linter/shapes/interpreter.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// Queries, keys or values, whether the heads have their own axis or are packed into the last.
struct Heads {
  Expr batch;
  Expr count;
  Expr length;
  Expr size;
};

Heads separate_heads(Call& call, std::size_t input) {
  const Dims dims = call.require_rank(input, 4);
  return {.batch = dims[0], .count = dims[1], .length = dims[2], .size = dims[3]};
}

Heads packed_heads(Call& call, std::size_t input, std::string_view attribute) {
  const Dims dims = call.require_rank(input, 3);
  if (!call.given(attribute)) {
    throw call
        .fault(FaultKind::attribute, "{} lacks {}, which it needs because {} has rank 3", call.node(), quote(attribute),
               call.name(input))
        .help("set it, or give the heads their own axis: [batch,heads,sequence,head size]");
  }
  // libonnx divides by the number.
  const std::int64_t count = settling_if(true, [&] { return call.require_at_least(attribute, 1); });
  if (dims[2].number().value_or(0) % count != 0) {
    call.report(call.fault(FaultKind::shape, "{} cannot divide the last axis of {}, of size {}, into {} heads",
                           call.node(), call.name(input), dims[2], count)
                    .help("set {} to a divisor of {}", quote(attribute), dims[2])
                    .tolerated(call.is("Attention") && input == 1));
    return {.batch = dims[0], .count = count, .length = dims[1]};
  }
  return {.batch = dims[0], .count = count, .length = dims[1], .size = floor_div(dims[2], count)};
}

void require_rank_3_or_4(const Call& call, std::size_t input) {
  const std::size_t rank = call.in(input).rank().value_or(3);
  if (rank == 3 || rank == 4) return;
  throw call
      .fault(FaultKind::shape, "{} needs {} to have rank 3 or 4, but it has shape {}", call.node(), call.name(input),
             shape_text(*call.shape(input)))
      .help("reshape it to [batch,sequence,hidden size] or [batch,heads,sequence,head size]");
}

Expr agree(Call& call, std::string_view what, std::size_t a, const Expr& in_a, std::size_t b, const Expr& in_b) {
  if (const std::optional<Expr> size = call.unify(in_a, in_b)) return *size;
  throw call
      .fault(FaultKind::shape, "{} needs one {}, but it is {} in {} and {} in {}", call.node(), what, in_a,
             call.name(a), in_b, call.name(b))
      .note("their shapes are {} and {}", shape_text(call.shape(a).value_or(Dims())),
            shape_text(call.shape(b).value_or(Dims())));
}

// Leaves in each what the others tell of it.
void match_heads(Call& call, Heads& query, Heads& key, Heads& value) {
  query.batch = agree(call, "batch size", 0, query.batch, 1, key.batch);
  query.batch = agree(call, "batch size", 0, query.batch, 2, value.batch);

  key.count = agree(call, "number of key and value heads", 1, key.count, 2, value.count);
  // With packed heads, ONNX Runtime never compares the head sizes, and the lengths only before opset 25.
  const bool is_packed = call.is("Attention") && call.in(0).rank() != 4U;
  check_strictly_if(!is_packed || call.version() < 25, call, [&] {
    key.length = agree(call, "sequence length of keys and values", 1, key.length, 2, value.length);
  });
  check_strictly_if(!is_packed, call, [&] {
    const Expr own_size = std::exchange(key.size, query.size);
    key.size = agree(call, "head size", 0, query.size, 1, own_size);
  });
  const std::optional<std::int64_t> queries = query.count.number();
  const std::optional<std::int64_t> keys = key.count.number();
  if (!queries || !keys || queries == keys || (*keys > 0 && *queries % *keys == 0)) return;
  throw call
      .fault(FaultKind::shape, "{} cannot share {} key and value heads among {} query heads", call.node(), *keys,
             *queries)
      .help("make the number of query heads a multiple of the other");
}

void check_cache_inputs(const Call& call) {
  if (call.has(4) != call.has(5)) {
    throw call.fault(FaultKind::arity, "{} is given only one of `past_key` and `past_value`", call.node())
        .help("pass both or neither");
  }
  if (call.has(4) && call.has(6)) {
    throw call.fault(FaultKind::arity, "{} is given both `past_key` and `nonpad_kv_seqlen`", call.node())
        .help("keep the cache either in the operator, with `past_key`, or outside it, with `nonpad_kv_seqlen`");
  }
}

void check_cache_outputs(const Call& call) {
  if (call.version() < 25 || !call.node().output(1) == !call.node().output(2)) return;
  throw call.fault(FaultKind::arity, "{} returns only one of `present_key` and `present_value`", call.node())
      .help("name both outputs or neither");
}

void check_mask(Call& call, std::vector<Expr> scores) {
  const Expr covered = call.dim(3, -1);
  // Since opset 24 a short mask is padded.
  if (call.version() >= 24 && !is_at_most(scores.back() + 1, covered)) scores.back() = covered;
  call.require_broadcast_to(3, scores, "batch, query heads, query length and total key length");
}

void infer_attention_shapes(Call& call) {
  std::optional<std::size_t> rank;
  for (std::size_t input = 0; input < 3; ++input) {
    require_rank_3_or_4(call, input);
    if (!rank) rank = call.in(input).rank();
  }
  if (!rank) return;
  const auto heads = [&](std::size_t input, std::string_view attribute) {
    if (rank == 3U) return packed_heads(call, input, attribute);
    const Heads found = separate_heads(call, input);
    if (call.version() >= 25 && call.given(attribute)) {
      throw call.fault(FaultKind::attribute, "{} has {}, but its inputs have rank 4", call.node(), quote(attribute))
          .help("remove it: the heads have their own axis");
    }
    if (const int count = static_cast<int>(call.integer(attribute)); count > 0)
      call.require_dim(input, 1, count, quote(attribute));
    return found;
  };
  Heads query = heads(0, "q_num_heads");
  Heads key = heads(1, "kv_num_heads");
  Heads value = heads(2, "kv_num_heads");
  match_heads(call, query, key, value);

  const Expr past = call.has(4) ? call.require_rank(4, 4)[2] : 0;
  call.require_shape(4, {query.batch, key.count, past, key.size}, "[batch,key heads,past length,head size]");
  call.require_shape(5, {query.batch, key.count, past, value.size}, "[batch,value heads,past length,head size]");
  call.require_shape(6, {query.batch}, "[batch]");
  const Expr total = past + key.length;
  const std::vector<Expr> scores{query.batch, query.count, query.length, total};
  check_mask(call, scores);

  if (rank == 3U) {
    call.set_shape(0, {query.batch, query.length, query.count * value.size});
  } else {
    call.set_shape(0, {query.batch, query.count, query.length, value.size});
  }
  call.set_shape(1, {query.batch, key.count, total, key.size});
  call.set_shape(2, {query.batch, key.count, total, value.size});
  call.set_shape(3, scores);
}

void check_gate_input(const Call& call, std::size_t input, bool is_used) {
  if (call.has(input) == is_used) return;
  throw call
      .fault(FaultKind::arity, "{} {} its input {}, which `update_rule` = {} {}", call.node(),
             is_used ? "lacks" : "has", quote(call.schema()->inputs.at(input)->name), quote(call.string("update_rule")),
             is_used ? "needs" : "does not take")
      .help("`decay` goes with the gated rules, and `beta` with the delta rules");
}

// With `v_num_heads`, the value heads share the query and key heads, and not the other way round.
void check_value_heads(const Call& call, std::int64_t queries, std::int64_t keys, std::int64_t values) {
  if (queries == keys && values % keys == 0) return;
  throw call
      .fault(FaultKind::attribute, "{} cannot share {} query heads and {} key heads among {} value heads", call.node(),
             queries, keys, values)
      .help("make `q_num_heads` and `kv_num_heads` equal, and `v_num_heads` a multiple of them");
}

void run_modifier(Call& call, std::string_view attribute, const Facts& scores) {
  const Graph* body = call.given(attribute) ? call.given(attribute)->graph() : nullptr;
  if (!body) return;
  if (body->inputs.size() != 1 || body->outputs.size() != 1) {
    throw call
        .fault(FaultKind::subgraph, "{} has {} and {}, but must have one of each", *body,
               count_of(body->inputs.size(), "input"), count_of(body->outputs.size(), "output"))
        .help("have it take the scores and return them; it can read outer values by name");
  }
  const Facts result = call.run_subgraph(*body, {&scores, 1}, Reach::always).front();
  const auto may_equal = [&](const Expr& a, const Expr& b) { return call.unify(a, b).has_value(); };
  if (!types_differ(scores, result) && (!result.shape || std::ranges::equal(*scores.shape, *result.shape, may_equal)))
    return;
  throw call.fault(FaultKind::subgraph, "{} is given {}, but returns {}", *body, scores, result)
      .help("have it keep the type and the shape of the scores");
}

}  // namespace

void shapes::attend(Call& call) {
  tolerating_if(!call.always_runs(), [&] { check_cache_inputs(call); });
  check_cache_outputs(call);
  if (const std::int64_t mode = call.integer("qk_matmul_output_mode");
      (mode < 0 || mode > 3) && call.node().output(3)) {
    call.report(call.fault(FaultKind::attribute, "`qk_matmul_output_mode` of {} is {}, but must be from 0 to 3",
                           call.node(), mode)
                    .help("use 0 for the bare product of queries and keys, or 3 for their softmax")
                    .tolerated(call.version() >= 25 || (static_cast<int>(mode) >= -1 && static_cast<int>(mode) <= 3)));
  }
  check_leniently(call, [&] { call.require_element_type("softmax_precision", ElementType::float32); });
  call.require_at_least("left_window_size", -1);
  call.require_at_least("right_window_size", -1);
  // Since opset 25 ONNX Runtime has no kernel, and runs the nodes that define the operator, which broadcast.
  tolerating_if(call.version() >= 25, [&] { infer_attention_shapes(call); });
}

void shapes::attend_linearly(Call& call) {
  const std::string_view rule = call.require_one_of("update_rule", {"gated_delta", "linear", "gated", "delta"});
  check_gate_input(call, 4, rule.starts_with("gated"));
  check_gate_input(call, 5, rule.ends_with("delta"));
  for (const std::size_t output : {1, 2}) call.set_type(output, call.in(call.has(3) ? 3 : 0).element);
  Heads query = packed_heads(call, 0, "q_num_heads");
  Heads key = packed_heads(call, 1, "kv_num_heads");
  const std::int64_t own_value_heads = call.require_at_least("v_num_heads", 0);
  Heads value = packed_heads(call, 2, own_value_heads > 0 ? "v_num_heads" : "kv_num_heads");
  const Expr state_heads = std::exchange(value.count, key.count);
  if (own_value_heads > 0) check_value_heads(call, *query.count.number(), *key.count.number(), own_value_heads);
  match_heads(call, query, key, value);
  const Expr length = agree(call, "sequence length", 0, query.length, 1, key.length);
  const std::vector<Expr> state{query.batch, state_heads, key.size, value.size};
  call.require_shape(3, state, "[batch,value heads,key size,value size]");
  const auto require_gate = [&](std::size_t input, const Expr& other_width, std::string_view axes) {
    const Expr width = call.dim(input, 2);
    call.require_shape(input, {query.batch, length, differ(width, other_width) ? state_heads : width}, axes);
  };
  require_gate(4, state_heads * key.size, "[batch,sequence,value heads or value heads * key size]");
  require_gate(5, 1, "[batch,sequence,value heads or 1]");
  call.set_shape(0, {query.batch, length, max(query.count, state_heads) * value.size});
  call.set_shape(1, state);
  call.set_shape(2, {query.batch, length, state_heads, key.size, value.size});
}

void shapes::attend_flexibly(Call& call) {
  using enum ElementType;
  Heads query = separate_heads(call, 0);
  Heads key = separate_heads(call, 1);
  Heads value = separate_heads(call, 2);
  match_heads(call, query, key, value);
  const ElementType precision =
      call.require_element_type("softmax_precision", call.in(0).element == float64 ? float64 : float32);
  if (!is_float(precision) || bits_of(precision) < 16) {
    throw call.fault(FaultKind::attribute, "`softmax_precision` of {} is {}", call.node(), precision)
        .help("use float, float16, bfloat16 or double");
  }
  const std::vector<Expr> dims{query.batch, query.count, query.length, key.length};
  const bool is_typed = call.given("softmax_precision") || call.in(0).has_type();
  const Facts scores{
      .kind = TypeKind::tensor, .element = is_typed ? precision : undefined, .shape = call.arena().copy(dims)};
  run_modifier(call, "score_mod", scores);
  run_modifier(call, "prob_mod", scores);
  call.set_shape(0, {query.batch, query.count, query.length, value.size});
}

void shapes::rotate(Call& call) {
  require_rank_3_or_4(call, 0);
  const std::int64_t partial = call.require_at_least("rotary_embedding_dim", 0);
  call.require_at_least("num_heads", 0);
  if (!call.shape(0)) return;
  const Heads heads = call.in(0).rank() == 3U ? packed_heads(call, 0, "num_heads") : separate_heads(call, 0);
  const Expr rotated = partial > 0 ? partial : heads.size;
  const bool is_too_long = is_at_most(heads.size + 1, rotated);
  if (is_too_long || rotated.number().value_or(0) % 2 != 0) {
    call.report(call.fault(FaultKind::shape, "{} cannot rotate {} elements of a head of size {}", call.node(), rotated,
                           heads.size)
                    .help("set `rotary_embedding_dim` to an even number, up to the head size")
                    .tolerated(!is_too_long));
    if (is_too_long) return;
  }
  const Expr pairs = floor_div(rotated, 2);

  for (std::size_t cache = 1; cache <= 2; ++cache) {
    if (call.has(3)) {
      call.require_shape(cache, {call.dim(1, 0), pairs}, "[positions,rotated elements / 2]");
    } else {
      call.require_shape(cache, {heads.batch, heads.length, pairs}, "[batch,sequence,rotated elements / 2]");
    }
  }
  call.require_shape(3, {heads.batch, heads.length}, "[batch,sequence]");
  if (const auto position = first_outside(call, 3, call.dim(1, 0))) {
    throw call
        .fault(FaultKind::index, "{} is given position {}, but {} has {} rows", call.node(), *position, call.name(1),
               call.dim(1, 0))
        .help("build the caches for the longest sequence, and count positions from 0");
  }
  call.copy_shape(0, 0);
}

void shapes::scatter_into_cache(Call& call) {
  const bool wraps = call.require_one_of("mode", {"linear", "circular"}) == "circular";
  const Shape cache = call.shape(0);
  call.require_shape(2, {call.dim(0, 0)}, "[batch]");
  if (!cache) return;
  const std::size_t axis = call.require_axis(call.integer("axis"), cache->size());
  if (axis == 0) {
    throw call.fault(FaultKind::index, "`axis` of {} is {}, which is the batch axis", call.node(), call.integer("axis"))
        .help("name the sequence axis of the cache");
  }
  std::vector<Expr> update = to_vector(*cache);
  update[axis] = call.require_rank(1, cache->size())[axis];
  call.require_shape(1, update, "[sizes of the cache, with any sequence length]");
  const Expr room = (*cache)[axis] - update[axis];
  if (!call.fits(update[axis], (*cache)[axis], "writes {0} positions into {2}, which has {1}")) {
    throw call
        .fault(FaultKind::shape, "{} writes {} positions into a cache of {}", call.node(), update[axis], (*cache)[axis])
        .help("make the cache as long as the longest sequence");
  }
  if (const auto start = first_outside(call, 2, wraps ? Expr() : room + 1)) {
    throw call
        .fault(FaultKind::index, "{} writes at position {}, where its update does not fit into {}", call.node(), *start,
               call.name(0))
        .help("keep the values of {} from 0 to {}", call.name(2), room);
  }
  call.copy_shape(0, 0);
}

}  // namespace onnxlint
