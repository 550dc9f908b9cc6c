#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/axes/states.h"
#include "linter/engine/context.h"
#include "linter/structure/liveness.h"

namespace onnxlint::rules::conflated_dimension {
namespace {

// Two inputs have one name for lengths that count different things.
struct Conflation {
  Expr length;
  const ValueInfo* first = nullptr;
  const ValueInfo* second = nullptr;
  std::string evidence;
};

bool has_length(const ValueInfo& input, const Expr& length, Context& context) {
  return length.is_symbolic() && input.value->is_required_input() && context.get<Liveness>().is_live(*input.value) &&
         std::ranges::any_of(axes::Operands::dims_of(context.get<Inference>().of(input.value)),
                             [&](const Expr& size) { return size.is(length); });
}

std::optional<Conflation> with_cache(const Graph& graph, Context& context) {
  const auto& states = context.get<axes::States>();
  const axes::State* cache = states.first_growing();
  if (!cache) return std::nullopt;
  for (const ValueInfo& input : graph.inputs) {
    const bool is_encoders = axes::says_encoder(input.name);
    if (&input == cache->input || (states.of(input) && !is_encoders && input.value != cache->added)) continue;
    const bool is_whole_mask =
        states.is_decoder() && !is_encoders && axes::says_padding_mask(input.name) &&
        axes::has_word(input.name, {"decoder"}) == axes::has_word(states.new_tokens()->name, {"decoder"}) &&
        !axes::is_lengthened(*input.value);
    const auto counts = [&](std::string_view what) {
      return fmt::format("{} puts new entries behind the cache, so it grows with each call; {}", *cache->extension,
                         what);
    };
    if (has_length(input, cache->length, context)) {
      if (cache->length.is(cache->added_length))
        return {{cache->length, cache->input, &input, counts("the new entries do not")}};
      if (is_encoders) return {{cache->length, cache->input, &input, counts("the encoder's length does not")}};
      // A fused attention may write into a buffer that is as long as the mask.
      if (is_whole_mask && cache->added)
        return {{cache->length, cache->input, &input, counts("the mask covers the new entries too")}};
    } else if (is_whole_mask && has_length(input, cache->added_length, context)) {
      return {{cache->added_length, states.new_tokens(), &input,
               fmt::format("the mask must also cover the tokens in {}", *cache->input)}};
    }
  }
  return std::nullopt;
}

std::optional<Conflation> across_encoder_and_decoder(const Graph& graph, Context& context) {
  const auto called = [&](std::string_view name) {
    const auto found = std::ranges::find(graph.inputs, name, &ValueInfo::name);
    return found == graph.inputs.end() ? nullptr : &*found;
  };
  const ValueInfo* source = called("encoder_hidden_states");
  const ValueInfo* target = called("decoder_input_ids");
  (source ? target : source) = source && target ? target : called("input_ids");
  if (!source || !target) return std::nullopt;
  const Dims dims = axes::Operands::dims_of(context.get<Inference>().of(target->value));
  if (dims.size() != 2 || axes::may_say_batch(in_words(dims[1])) || !has_length(*source, dims[1], context))
    return std::nullopt;
  return {{dims[1], source, target, "one is the length of the encoder's text, and the other that of the decoder's"}};
}

void check(const Model& model, Context& context) {
  std::optional<Conflation> found = with_cache(*model.graph, context);
  if (!found) found = across_encoder_and_decoder(*model.graph, context);
  if (!found) return;
  const std::string name = in_words(found->length);
  context
      .report(*found->second->value, "inputs {} and {} both call a length {}, but the two differ in use", *found->first,
              *found->second, quote(name))
      .subject(name)
      .note("{}", found->evidence)
      .advise({.pytorch = "give each length its own name in `dynamic_axes` or `dynamic_shapes`, such as `past`, "
                          "`sequence` and `total`",
               .otherwise = "give each length its own name, such as `past`, `sequence` and `total`"});
}

}  // namespace

extern const Rule rule{
    .id = "conflated-dimension",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "One name stands for lengths that differ in use, such as the cache and the new tokens.",
            .why = "Dimensions of one name are equal by the standard. ONNX Runtime plans its buffers on that, and can "
                   "fail with `Shape mismatch attempting to re-use buffer`; TensorRT refuses the call.",
            .remedy = "Export with one name each for the cache, the new tokens, their total and the encoder's length.",
            .quiet = "The caches of all layers, which do share a length, and a mask that the model lengthens itself.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,length,8] keys, float[batch,length,8] past) => (float[batch,total,8] present) {
  present = Concat<axis = 1>(past, keys)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::conflated_dimension
