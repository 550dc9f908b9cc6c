#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/axes/positions.h"
#include "linter/axes/states.h"
#include "linter/axes/tokens/visibility.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/liveness.h"
#include "rules/listing.h"

namespace onnxlint::rules::broken_cache {
namespace {

using axes::State;

// What is wrong with one state. Each layer repeats it, so only the first of a kind is reported.
struct Flaw {
  Site site;
  std::string message;
  std::string note;
  Advice advice;
};

Site site_of_output(const ValueInfo& output, Context& context) {
  return output.value->producer ? Site(*output.value->producer) : Site(*context.model().graph, output);
}

std::optional<Flaw> crossed_names(const State& state, Context& context) {
  if (!state.namesake || state.successor == state.namesake) return std::nullopt;
  const auto& states = context.get<axes::States>();
  std::vector<const Value*> sources = axes::carried_into(*state.namesake->value);
  std::erase_if(sources, [&](const Value* source) { return !states.of(*source->input); });
  if (sources.size() != 1 || sources.front() == state.input->value) return std::nullopt;
  const State* other = states.of(*sources.front()->input);
  if (!other->namesake) return std::nullopt;
  // A delay line hands each state on to the next on purpose.
  const bool is_fed_to_layer =
      state.extension || (state.successor && axes::uncopied(state.successor->value) != state.input->value &&
                          axes::uncopied(state.namesake->value) != sources.front());
  if (!is_fed_to_layer) return std::nullopt;
  return Flaw{
      site_of_output(*state.namesake, context),
      fmt::format("output {} continues {}, and not {} as its name says", *state.namesake, *other->input, *state.input),
      state.successor ? fmt::format("{} is continued by {}", *state.input, *state.successor)
                      : fmt::format("no output continues {}", *state.input),
      {.pytorch = "list `input_names` and `output_names` in the order in which `forward` takes and returns them",
       .otherwise = "give the outputs their names in the order in which they are returned"}};
}

std::optional<Flaw> misfit(const State& state, Context& context) {
  if (!state.namesake) return std::nullopt;
  const Facts& in = context.get<Inference>().of(state.input->value);
  const Facts& out = context.get<Inference>().of(state.namesake->value);
  if (!in.rank() || !out.rank()) return std::nullopt;
  bool is_refused = types_differ(in, out) || (in.rank() != out.rank() && state.successor == state.namesake);
  // Where every size but the batch is fixed, the caller is meant to cut the output down.
  const bool has_free_axis = in.rank() > 1U && std::ranges::any_of(in.shape->subspan(1), [](const Expr& size) {
                               return size.is_symbolic() && !axes::may_say_batch(in_words(size));
                             });
  for (std::size_t axis = 0; in.rank() == out.rank() && axis < in.rank(); ++axis) {
    const Expr& taken = (*in.shape)[axis];
    const Expr& given = (*out.shape)[axis];
    if (taken.number() && differ(taken, given) && is_at_most(taken, given) && (given.is_symbolic() || has_free_axis))
      is_refused = true;
    if (taken.number() && is_unbounded(given) && state.extension && state.successor == state.namesake)
      is_refused = true;
  }
  if (!is_refused) return std::nullopt;
  return Flaw{
      Site(*state.input->value),
      fmt::format("output {} cannot be fed back to input {}", *state.namesake, *state.input),
      fmt::format("the output is {}, and the input takes {}", out, in),
      {.pytorch = "name the axis of the cache's length in `dynamic_axes` or `dynamic_shapes`, trace with a "
                  "cache that is not empty, and return it in the type and layout that it came in",
       .otherwise = "declare the cache's length as dynamic, and return it in the type and layout that it came in"}};
}

std::optional<Flaw> stalled(const State& state, Context& context) {
  if (!state.namesake || axes::says_encoder(state.input->name)) return std::nullopt;
  const auto& inference = context.get<Inference>();
  const Dims in = axes::Operands::dims_of(inference.of(state.input->value));
  const Dims out = axes::Operands::dims_of(inference.of(state.namesake->value));
  const auto flaw = [&](std::string_view what) {
    return Flaw{site_of_output(*state.namesake, context),
                fmt::format("output {} {}", *state.namesake, what),
                fmt::format("it has shape {}, and {} has {}", shape_text(out), *state.input, shape_text(in)),
                {.pytorch = "return the state as the layer leaves it, such as the result of `torch.cat([past, new])`",
                 .otherwise = "return the state as the layer leaves it, with the old entries and the new"}};
  };
  if (axes::uncopied(state.namesake->value) == state.input->value) {
    const bool is_advanced = state.extension || axes::is_initial_state(*state.input->value);
    return is_advanced ? std::optional(flaw("is its input unchanged, so the state never advances")) : std::nullopt;
  }
  // An output that is called new leaves the appending to the caller.
  if (in.size() != out.size() || !axes::has_word(state.namesake->name, {"present"})) return std::nullopt;
  if (state.grows() && out[*state.axis].is(state.added_length) && !state.length.is(state.added_length))
    return flaw("holds only the new entries, so the cache forgets all before them");
  return std::nullopt;
}

std::optional<Flaw> newest_dropped(const State& state, Context& context) {
  const Node* slice = state.namesake ? axes::uncopied(state.namesake->value)->producer : nullptr;
  if (!slice || !slice->is("Slice") || !state.added || state.added != state.extension->input(1) ||
      axes::uncopied(slice->input(0)) != state.extension->output(0))
    return std::nullopt;
  const axes::Operands operands(*slice, context.get<Inference>(), context.get<Definitions>());
  const auto joined = axes::Operands(*state.extension, context.get<Inference>(), context.get<Definitions>()).axis();
  for (const axes::Cut& cut : axes::cuts_of(operands).value_or(std::vector<axes::Cut>())) {
    if (cut.axis != joined || !cut.start.is(0) || !cut.step.is(1) || operands.result_rank() != operands.rank(0))
      continue;
    if (!is_at_most(operands.result_dims()[cut.axis] + 1, operands.dims(0)[cut.axis])) continue;
    return Flaw{Site(*slice),
                fmt::format("output {} keeps the oldest entries, and drops the newest", *state.namesake),
                fmt::format("{} puts the new ones last", *state.extension),
                {.pytorch = "keep the end, as in `cache[..., -size:]`", .otherwise = "slice from the end"}};
  }
  return std::nullopt;
}

std::optional<Flaw> never_read(const State& state, Context& context) {
  if (!state.grows() || !state.added || !context.get<axes::States>().is_decoder()) return std::nullopt;
  const auto is_read = [&](const Value& value) {
    return std::ranges::any_of(value.uses, [&](const Use& use) {
      return use.node != state.extension && !ignores_elements(*use.node, use.input) &&
             context.get<Liveness>().is_live(*use.node);
    });
  };
  const auto attends = [](const Operator* op) { return has_trait(*op, Trait::softmax | Trait::attends); };
  // The last layer of a model that only fills the cache has no attention left.
  const bool has_results = context.model().graph->outputs.size() > context.get<axes::States>().all().size();
  if (is_read(*state.input->value) || !state.extension->output(0) || is_read(*state.extension->output(0)) ||
      !has_results || std::ranges::none_of(context.model().operators, attends))
    return std::nullopt;
  return Flaw{Site(*state.extension),
              fmt::format("{} is extended, but attention never reads it", *state.input),
              "new tokens see only each other",
              {.otherwise = "attend to the joined keys and values, not to the new ones alone"}};
}

bool is_computed_from(const Value* value, const Value* source, int depth = 0) {
  constexpr int deepest = 6;
  if (value == source) return true;
  const Node* node = value ? value->producer : nullptr;
  if (!node || depth == deepest || has_trait(*node, Trait::layer)) return false;
  return is_computed_from(node->input(0), source, depth + 1) || is_computed_from(node->input(1), source, depth + 1);
}

std::optional<Flaw> stored_too_early(const State& state, Context& context) {
  const Node* storing = state.successor ? axes::uncopied(state.successor->value)->producer : nullptr;
  if (!storing || !state.added || storing == state.extension || !storing->is("Concat") || storing->inputs.size() != 2)
    return std::nullopt;
  const Value* stored = axes::uncopied(storing->input(1));
  const Value* used = axes::uncopied(state.added);
  if (axes::uncopied(storing->input(0)) != axes::uncopied(state.extension->input(0)) || !stored || stored == used ||
      !used->producer || has_trait(*used->producer, Trait::rearranges | Trait::dequantizes) ||
      !is_computed_from(used, stored))
    return std::nullopt;
  return Flaw{
      site_of_output(*state.successor, context),
      fmt::format("output {} stores {}, but the cache is used as if it held {}", *state.successor, *stored, *used),
      fmt::format("{} puts {} behind {}", *state.extension, *used, *state.input),
      {.otherwise = "store the keys as attention uses them, after the rotary embedding"}};
}

void check_states(Context& context) {
  const std::span<const State> states = context.get<axes::States>().all();
  std::vector<bool> is_flawed(states.size());
  for (const auto find : {crossed_names, misfit, stalled, newest_dropped, stored_too_early, never_read}) {
    std::optional<Flaw> first;
    std::vector<const ValueInfo*> inputs;
    for (std::size_t i = 0; i < states.size(); ++i) {
      std::optional<Flaw> flaw = is_flawed[i] ? std::nullopt : find(states[i], context);
      if (!flaw) continue;
      is_flawed[i] = true;
      inputs.push_back(states[i].input);
      if (!first) first = std::move(flaw);
    }
    if (!first) continue;
    Report report = context.report(first->site, "{}", first->message);
    report.subject(inputs.front()->name).note("{}", first->note).advise(first->advice);
    note_others(report, inputs, pointee_in_words);
  }
}

void check(const Model& /*model*/, Context& context) {
  check_states(context);
  if (!context.get<axes::States>().is_decoder()) return;
  const ValueInfo& cache = *context.get<axes::States>().first_growing()->input;
  if (const auto [counter, user] = context.get<axes::Positions>().ignoring_cache; counter) {
    Report report = context.report(
        *counter, "{} numbers the new tokens from the start in every call, however many {} holds", *counter, cache);
    if (user != counter) report.note("{} uses those positions", *user);
    report.advise({.pytorch = "count from the cache's length, as in `torch.arange(past, past + new)`, with `past` from "
                              "its `shape`; or take `position_ids` as an input",
                   .otherwise = "count from the cache's length, or take the positions as an input"});
  }
  if (const Node* attention = context.get<axes::Visibility>().blind_attention) {
    context
        .report(*attention,
                "the causal mask of {} ignores the length of {}, so new tokens see only the first cached ones",
                *attention, cache)
        .advise(
            {.pytorch = "shift the mask by the cache's length, as in `tril(diagonal=past)`; `is_causal=True` does not",
             .otherwise = "shift the mask's diagonal by the cache's length"});
  }
  if (const axes::Miscount& count = context.get<axes::Visibility>().miscount; count.node) {
    context.report(*count.node, "{} writes the new tokens to the wrong place in {}", *count.node, cache)
        .note("with {} cached and {} new tokens, its `seqlens_k` is {}, but must be {}", count.cached, count.added,
              count.stated - 1, count.cached + count.added - 1)
        .help("pass the sum of the whole attention mask, less 1, as `seqlens_k`");
  }
}

}  // namespace

extern const Rule rule{
    .id = "broken-cache",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary =
                "A cache or recurrent state cannot be fed back, is not extended, or does not move the positions.",
            .why = "The first call is right, and the later ones fail or drift: decoding step by step no longer gives "
                   "what one pass over all tokens gives."
                   "\n\nAn input is paired with the output that is named after it, as `past_key_values.0.key` with "
                   "`present.0.key` or `h0` with `hn`, and with the output that carries its elements on. A model "
                   "counts as a decoder if it has a cache of free length that grows by as many entries as it is "
                   "given tokens.",
            .remedy = "Trace with a cache that is not empty, declare its length as dynamic, return the joined keys and "
                      "values under the matching names, and count positions from the cache's length.",
            .quiet =
                "Cross-attention caches that are handed back unchanged, sliding windows, caches whose sizes are "
                "all fixed, outputs that are named as the new entries alone, and the branches of a merged decoder.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,new,8] keys, float[batch,old,8] past) => (float[batch,8] y, float[batch,new,8] present) {
  all = Concat<axis = 1>(past, keys)
  y = ReduceMean<axes = [1], keepdims = 0>(all)
  present = Identity(keys)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::broken_cache
