#include "linter/axes/unrolling.h"
#include "linter/engine/context.h"
#include "rules/export/batch_faults.h"

namespace onnxlint::rules::unrolled_loop {
namespace {

constexpr Advice advice{
    .pytorch =
        "tracing records a `for` loop once for each round of the example: work on the whole axis at once, or "
        "export the loop with `torch.jit.script`",
    .otherwise = "work on the whole axis at once, or export the loop as a `Loop` or `Scan` node"};

void check(const Model& /*model*/, Context& context) {
  const auto& unrolling = context.get<axes::Unrolling>();
  for (const axes::UnrolledLoop& loop : unrolling.loops()) {
    const Node& last = *loop.rounds.back();
    context
        .report(last, "a loop over {} was traced for {}, and {} takes the last", quote(in_words(loop.length)),
                count_of(loop.rounds.size(), "round"), last)
        .subject(in_words(loop.length))
        .note("{} has shape {}, but the loop reads no further positions, however many there are", *loop.value,
              shape_text(*context.get<Inference>().of(loop.value).shape))
        .advise(advice);
  }
  for_each_batch(context, [&](const axes::Batching::Batch& batch) {
    if (unrolling.has_loop_over(batch.flow.samples().counts().front())) return;
    for (const BatchFault& fault : faults_of(batch, context)) {
      if (!fault.placement.is(axes::Placement::Kind::picked)) continue;
      const Node& node = *fault.placement.origin;
      Report report = context.report(node, "{} takes one sample of {}, and the others get no result of their own", node,
                                     batch.in_words());
      note_outputs(report, fault.outputs);
      report.advise(advice);
    }
  });
}

}  // namespace

extern const Rule rule{
    .id = "unrolled-loop",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A loop over a free axis was traced for the size of the example.",
            .why = "The axis is declared dynamic, but the graph holds one copy of the loop's body for each position "
                   "that the example had. Further positions are dropped without an error, and fewer may fail.",
            .remedy = "Replace the loop with operations on the whole axis, or export it as a loop. If the size is "
                      "fixed, declare it so.",
            .quiet = "The first or last token of a sequence, and positions that are each treated in their own way, "
                     "such as the coordinates of a box.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,4] x) => (float[?,4] y) <int64[1] first = {0}, int64[1] second = {1}> {
  a = Gather(x, first)
  b = Gather(x, second)
  c = Softmax(a)
  d = Softmax(b)
  y = Concat<axis = 0>(c, d)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unrolled_loop
