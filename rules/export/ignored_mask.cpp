#include "linter/axes/names.h"
#include "linter/axes/positions.h"
#include "linter/axes/states.h"
#include "linter/axes/tokens/visibility.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "rules/export/batch_faults.h"

namespace onnxlint::rules::ignored_mask {
namespace {

void report_leak(const ValueInfo& mask, const axes::Visibility::Leak& leak, Context& context) {
  const Node& node = *leak.node;
  const bool attends = has_trait(node, Trait::softmax | Trait::attends);
  Report report = context.report(node, "{} {} the tokens that {} marks as padding", node,
                                 attends ? "gives weight to" : "takes in", mask);
  note_outputs(report, leak.outputs);
  if (node.op->type == "GroupQueryAttention") {
    report.help("pass the sum of the mask, less 1, as `seqlens_k`, and pad on the right");
  } else if (attends) {
    report.advise({.pytorch = "pass the mask to every attention as booleans, since numbers are added to the scores as "
                              "they are, and trace with an example that has padding",
                   .otherwise = "give the scores of padding a large negative number before the softmax"});
  } else {
    report.help(
        "multiply by the mask before summing and divide by its sum; before a maximum, fill padding with a large "
        "negative number");
  }
  // A bare `mask` may choose tokens for another purpose.
  if (axes::words_in(mask.name).size() == 1) report.lower_to(Severity::note);
}

void check_positions(const ValueInfo& mask, Context& context) {
  const auto& states = context.get<axes::States>();
  if (!states.is_decoder() || context.get<Inference>().of(states.new_tokens()->value).shape->front().is(1)) return;
  const auto [counter, user] = context.get<axes::Positions>().ignoring_padding;
  if (!counter) return;
  context
      .report(*counter,
              "{} counts the padding in {} as positions, so a prompt that is padded on the left gets other results",
              *counter, mask)
      .lower_to(Severity::note)
      .note("{} reads learned embeddings at those positions", *user)
      .help("take `position_ids` as an input, or compute them from the running sum of the mask");
}

void check(const Model& model, Context& context) {
  const auto is_mask = [](const ValueInfo& input) {
    return input.value->is_required_input() && axes::says_padding_mask(input.name);
  };
  if (std::ranges::none_of(model.graph->inputs, is_mask)) return;
  const auto& ignored = context.get<axes::Visibility>().ignored_masks;
  for (const auto& [mask, leak] : ignored) report_leak(*mask, leak, context);
  const auto own = std::ranges::find_if(model.graph->inputs, [&](const ValueInfo& input) {
    return is_mask(input) && !axes::says_encoder(input.name) && !input.value->uses.empty();
  });
  if (ignored.empty() && own != model.graph->inputs.end()) check_positions(*own, context);
}

}  // namespace

extern const Rule rule{
    .id = "ignored-mask",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "Padding reaches the result although a mask is passed.",
            .why = "A text then gets other numbers whenever a longer one shares its batch. It is a note where padding "
                   "only shifts the positions of a decoder, which matters if prompts are padded on the left, and where "
                   "the input is just called `mask`."
                   "\n\nA padding mask is an input of two axes with a name such as `attention_mask` or "
                   "`padding_mask`. An integer `attention_mask` has 0 for padding. Any other is reported only if "
                   "padding gets through whichever value marks it. Padding is followed as `missing-causal-mask` "
                   "follows a token, with the same limits.",
            .remedy =
                "Apply the mask in every attention and in the pooling, and export with an example that has padding.",
            .quiet = "The results of the padded tokens themselves, and what convolutions and recurrent layers spread. "
                     "A mask that nothing reads is left to `unused-input`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,tokens,1] x, int64[batch,tokens] attention_mask) => (float[batch,tokens,1] y) <int64[1] last = {2}> {
  numbers = Cast<to = 1>(attention_mask)
  bias = Unsqueeze(numbers, last)
  scores = Add(x, bias)
  y = Softmax<axis = 1>(scores)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::ignored_mask
