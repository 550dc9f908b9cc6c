#include "linter/axes/conflation.h"

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/axes/states.h"
#include "linter/model/wording.h"
#include "linter/structure/liveness.h"

namespace onnxlint::axes {
namespace {

bool has_length(const ValueInfo& input, const Expr& length, Analyses& analyses) {
  return length.is_symbolic() && input.value->is_required_input() && analyses.get<Liveness>().is_live(*input.value) &&
         std::ranges::any_of(Operands::dims_of(analyses.get<Inference>().of(input.value)),
                             [&](const Expr& size) { return size.is(length); });
}

std::optional<Conflation> with_cache(const Graph& graph, Analyses& analyses) {
  const auto& states = analyses.get<States>();
  const State* cache = states.first_growing();
  if (!cache) return std::nullopt;
  for (const ValueInfo& input : graph.inputs) {
    const bool is_encoders = says_encoder(input.name);
    if (&input == cache->input || (states.of(input) && !is_encoders && input.value != cache->added)) continue;
    const bool is_whole_mask = states.is_decoder() && !is_encoders && says_padding_mask(input.name) &&
                               has_word(input.name, {"decoder"}) == has_word(states.new_tokens()->name, {"decoder"}) &&
                               !is_lengthened(*input.value);
    const auto counts = [&](std::string_view what) {
      return fmt::format("{} puts new entries behind the cache, so it grows with each call; {}", *cache->extension,
                         what);
    };
    if (has_length(input, cache->length, analyses)) {
      if (cache->length.is(cache->added_length))
        return {{cache->length, cache->input, &input, counts("the new entries do not")}};
      if (is_encoders) return {{cache->length, cache->input, &input, counts("the encoder's length does not")}};
      // A fused attention may write into a buffer that is as long as the mask.
      if (is_whole_mask && cache->added)
        return {{cache->length, cache->input, &input, counts("the mask covers the new entries too")}};
    } else if (is_whole_mask && has_length(input, cache->added_length, analyses)) {
      return {{cache->added_length, states.new_tokens(), &input,
               fmt::format("the mask must also cover the tokens in {}", *cache->input)}};
    }
  }
  return std::nullopt;
}

std::optional<Conflation> across_encoder_and_decoder(const Graph& graph, Analyses& analyses) {
  const auto called = [&](std::string_view name) {
    const auto found = std::ranges::find(graph.inputs, name, &ValueInfo::name);
    return found == graph.inputs.end() ? nullptr : &*found;
  };
  const ValueInfo* source = called("encoder_hidden_states");
  const ValueInfo* target = called("decoder_input_ids");
  (source ? target : source) = source && target ? target : called("input_ids");
  if (!source || !target) return std::nullopt;
  const Dims dims = Operands::dims_of(analyses.get<Inference>().of(target->value));
  if (dims.size() != 2 || may_say_batch(in_words(dims[1])) || !has_length(*source, dims[1], analyses))
    return std::nullopt;
  return {{dims[1], source, target, "one is the length of the encoder's text, and the other that of the decoder's"}};
}

}  // namespace

std::optional<Conflation> find_conflation(Analyses& analyses) {
  const Graph& graph = *analyses.model().graph;
  std::optional<Conflation> found = with_cache(graph, analyses);
  return found ? found : across_encoder_and_decoder(graph, analyses);
}

}  // namespace onnxlint::axes
