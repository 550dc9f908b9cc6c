#include "linter/analysis/constants.h"
#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/axes/scrambles.h"
#include "linter/axes/unrolling.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"
#include "linter/structure/liveness.h"
#include "rules/export/batch_faults.h"

namespace onnxlint::rules::batch_mixing {
namespace {

using axes::Meeting;

struct Wording {
  std::string_view deed;  // Follows the node, and has the batch for its `{}`.
  Advice advice;
};

Wording wording_of(Meeting meeting) {
  switch (meeting) {
    case Meeting::reduced:
      return {"combines all samples of {}",
              {.pytorch = "give the reduction a `dim` that leaves out the batch, as in `x.mean(dim=1, keepdim=True)`",
               .otherwise = "name the axes of the reduction, and leave out the batch"}};
    case Meeting::spanned:
      return {"works across the samples of {}",
              {.pytorch = "pass the `dim` of the features, such as `dim=1` or `dim=-1`",
               .otherwise = "choose the axis of the features, such as 1 or -1"}};
    case Meeting::recurred:
      return {"takes the samples of {} for steps in time",
              {.pytorch = "build the layer with `batch_first=True`, and give it three axes: `[batch, steps, features]`",
               .otherwise = "transpose its input to `[steps, batch, features]`; if the axis is time, name it so"}};
    case Meeting::paired:
      return {"sets each sample of {} against every other",
              {.pytorch = "build an attention layer with `batch_first=True`; else look for an operand that lacks an "
                          "`unsqueeze` or `keepdim=True`",
               .otherwise = "put the batch on the same axis of both operands"}};
    case Meeting::misaligned:
      return {
          "lines up rows that belong to different samples of {}",
          {.pytorch = "merge the batch with the other axis in one order everywhere: `repeat_interleave` in place of "
                      "`repeat`",
           .otherwise = "merge the batch with the other axis in the same order in both operands"}};
    case Meeting::regrouped:
      return {"makes rows out of different samples of {}",
              {.pytorch = "split a merged axis in the order in which it was merged, with the batch from `x.shape`, and "
                          "move axes with `permute`",
               .otherwise = "split a merged axis in the order in which it was merged, and move axes with `Transpose`"}};
    case Meeting::shared_out:
      return {"divides a constant among the samples of {}",
              {.pytorch = "`expand` the constant to the batch before the `view`",
               .otherwise = "expand the constant to the batch before reshaping it"}};
    case Meeting::shifted:
      return {"moves samples to other places in {}",
              {.pytorch = "give `flip`, `roll` or the slice the `dim` that was meant",
               .otherwise = "slice the axis that was meant"}};
    case Meeting::overrun:
      return {"reads the sample before, along {}, where its index is negative",
              {.pytorch = "the exported index does not wrap around: write `index % length`",
               .otherwise = "take the index modulo the length of a sample"}};
    case Meeting::borrowed:
      return {"takes one sample of {}, which is then used for all",
              {.pytorch = "index the axis that was meant, as in `x[:, 0]` for `x[0]`",
               .otherwise = "index the axis that was meant"}};
    default:
      return {"gives each sample another row of a table, by its place in {}",
              {.pytorch = "index the table by the length of the sequence: `pe[:, :x.size(1)]` for a batch-first `x`",
               .otherwise = "index the table by the position in the sequence"}};
  }
}

// In attention, the product of queries and keys is followed by one.
const Node* softmax_behind(const Node& node) {
  constexpr int most_steps = 6;
  const Node* at = &node;
  for (int step = 0; step < most_steps && at->output(0) && !at->output(0)->uses.empty(); ++step) {
    at = at->output(0)->uses.front().node;
    if (has_trait(*at, Trait::softmax)) return at;
  }
  return nullptr;
}

// As when a softmax over the texts ranks them for each image.
bool compares_two_batches(const Node& node, const axes::Batching::Batch& batch, Context& context) {
  return std::ranges::any_of(node.inputs, [&](const Value* input) {
    return std::ranges::any_of(axes::Operands::dims_of(context.get<Inference>().of(input)), [&](const Expr& size) {
      return !batch.flow.samples().is_in(size) && axes::says_batch(in_words(size));
    });
  });
}

bool is_reported(const BatchFault& fault, Context& context) {
  const Node& node = *fault.placement.origin;
  if (!fault.placement.is(axes::Placement::Kind::mixed) || compares_two_batches(node, fault.batch, context))
    return false;
  switch (fault.placement.meeting) {
    case Meeting::compared:
    case Meeting::training:  // `training-mode-operator` has it.
      return false;
    case Meeting::regrouped:
      return !axes::scramble_at(node, context.get<Inference>());
    case Meeting::borrowed:
      return !context.get<axes::Unrolling>().has_loop_over(fault.batch.flow.samples().counts().front());
    case Meeting::placed: {
      const auto& constants = context.get<Constants>();
      const TensorStats* table = constants.stats(constants.origin(node.input(0)), !context.settings().skip_weights);
      return table && table->min != table->max;
    }
    default:
      return true;
  }
}

// One way by which the samples get from an input to `node`.
std::vector<const Node*> way_of_samples(const Node& node, const axes::AxisFlow& flow, const Model& model) {
  std::vector<const Node*> way;
  // The bound ends the walk in a graph with a cycle.
  for (const Node* at = &node; at && way.size() < model.node_count;) {
    way.push_back(at);
    const auto from = std::ranges::find_if(at->inputs, [&](const Value* in) { return flow.of(in).holds_samples(); });
    at = from == at->inputs.end() ? nullptr : (*from)->producer;
  }
  std::ranges::reverse(way);
  return way;
}

void report_mixing(const BatchFault& fault, Context& context) {
  const Node& node = *fault.placement.origin;
  const Wording wording = wording_of(fault.placement.meeting);
  Report report = context.report(node, "{} {}, so a sample's result depends on the rest of its batch", node,
                                 fmt::format(fmt::runtime(wording.deed), fault.batch.in_words()));
  for (const Value* input : node.inputs.first(std::min<std::size_t>(node.inputs.size(), 2))) {
    const axes::Placement& placement = fault.batch.flow.of(input);
    const Shape shape = context.get<Inference>().of(input).shape;
    if (placement.holds_samples() && shape)
      report.note("{} has shape {}, with the samples on axis {}", *input, shape_text(*shape), int{placement.axis});
  }
  if (const Node* softmax = fault.placement.meeting == Meeting::paired ? softmax_behind(node) : nullptr)
    report.note("{} then weighs the samples against each other", *softmax);
  note_outputs(report, fault.outputs);
  if (context.settings().draws) report.trail(way_of_samples(node, fault.batch.flow, context.model()));
  report.advise(wording.advice);
}

void report_shared_scales(const axes::Batching::Batch& batch, Context& context) {
  std::vector<const Node*> nodes(batch.flow.shared_scales().begin(), batch.flow.shared_scales().end());
  std::erase_if(nodes, [&](const Node* node) { return !context.get<Liveness>().is_live(*node); });
  if (nodes.empty() || !batch.forbids(Meeting::reduced)) return;
  context
      .report(*nodes.front(),
              "{} chooses one scale for all samples of {}, so a sample's rounding depends on the rest of its batch",
              *nodes.front(), batch.in_words())
      .lower_to(Severity::note)
      .help("where results must repeat exactly, quantize statically or run one sample at a time");
}

void check(const Model& /*model*/, Context& context) {
  for_each_batch(context, [&](const axes::Batching::Batch& batch) {
    for (const BatchFault& fault : faults_of(batch, context)) {
      if (is_reported(fault, context)) report_mixing(fault, context);
    }
    report_shared_scales(batch, context);
  });
}

}  // namespace

extern const Rule rule{
    .id = "batch-mixing",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "One sample's result depends on the other samples in its batch.",
            .why = "The model may pass every test with one sample, and gives other numbers as soon as a server batches "
                   "requests. The finding names the first node at which samples meet. It is a note where only the "
                   "rounding is shared, as in dynamic quantization."
                   "\n\nThe batch is the axis that a contract calls `batch`. Otherwise it is a dimension with that "
                   "word in its name, or a first axis called `N`, `B` or `bs` in a model that has layers. A free "
                   "first axis without a real name counts only if a convolution or a recurrent layer takes it as "
                   "its batch, and only for reductions, normalizations and a wrong `Reshape`. If the first axis is "
                   "a number above 1, only a `Reshape` that cuts through its samples is reported. An axis with "
                   "another name, such as `time`, is never the batch.",
            .remedy = "Correct the axis in the model's code and export again. If the axis is not a batch, give it "
                      "another name.",
            .quiet = "Models whose batch axis is unclear, batches that are folded into heads or windows and unfolded "
                     "again, outputs that sum up the batch or compare all pairs, and a maximum that only sets a size.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,10] logits) => (float[batch,10] probabilities) {
  probabilities = Softmax<axis = 0>(logits)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::batch_mixing
