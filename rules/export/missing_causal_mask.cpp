#include "linter/axes/states.h"
#include "linter/axes/tokens/visibility.h"
#include "linter/engine/context.h"
#include "rules/export/batch_faults.h"

namespace onnxlint::rules::missing_causal_mask {
namespace {

void check(const Model& /*model*/, Context& context) {
  const auto& states = context.get<axes::States>();
  if (!states.is_decoder()) return;
  const axes::Visibility::Leak& leak = context.get<axes::Visibility>().of_later_tokens;
  if (!leak.node) return;
  Report report = context.report(*leak.node, "{} lets a token of {} see a later one", *leak.node, *states.new_tokens());
  report.note("the model keeps a cache in {}, so a prompt gives other results in one call than token by token",
              *states.first_growing()->input);
  note_outputs(report, leak.outputs);
  report.advise(
      {.pytorch = "trace with several new tokens, since `if length > 1` is decided once; the mask must keep "
                  "only the keys with `key_position <= query_position`",
       .otherwise = "mask each key whose position is above the query's, or declare that a call takes one token"});
}

}  // namespace

extern const Rule rule{
    .id = "missing-causal-mask",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "In a decoder with a cache, a token can see later ones.",
            .why = "Single steps are right, but a prompt is read with attention in both directions. That happens when "
                   "the model was traced with one token, so that its code skipped the mask, or when the mask is off by "
                   "one."
                   "\n\nThe masks of a call with five new tokens and two cached ones are worked out, and one marked"
                   " token is followed through attention. So the spelling does not matter: `Trilu`, a comparison of"
                   " positions, the standard `Attention` and ONNX Runtime's fused forms are all understood.",
            .remedy =
                "Export with an example of several new tokens. If the model only ever takes one, fix that axis at 1.",
            .quiet = "Steps of a single token, cross-attention, masks that the caller supplies in full, streaming "
                     "encoders, and the branches of a merged decoder."
                     " Nor are masks whose content cannot be told, as stored masks and fixed lengths above 128 tokens"
                     " cannot.",
            .example = R"(<ir_version: 10, opset_import: ["" : 23]>
g (float[batch,new,8] hidden, float[batch,2,old,4] past_key, float[batch,2,old,4] past_value)
    => (float[batch,new,8] y, float[batch,2,all,4] present_key, float[batch,2,all,4] present_value) {
  y, present_key, present_value = Attention<q_num_heads = 2, kv_num_heads = 2>(
      hidden, hidden, hidden, , past_key, past_value)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::missing_causal_mask
