#include "linter/analysis/execution.h"
#include "linter/edit/fields.h"
#include "linter/edit/node_edits.h"
#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "rules/export/dropout_mask.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules::training_mode_operator {
namespace {

constexpr std::string_view in_keras = "call the model with `training=False` in the function that you convert";
constexpr std::string_view in_any_framework = "put the model in inference mode before exporting";

constexpr Advice switch_dropout_off{
    .pytorch = "call `model.eval()` before exporting, and give `F.dropout` the argument `training=self.training`",
    .tensorflow = in_keras,
    .otherwise = in_any_framework,
};
constexpr Advice use_learned_statistics{
    .pytorch =
        "call `model.eval()` before exporting, and leave out `training=TrainingMode.PRESERVE`; the layer needs "
        "`track_running_stats=True`",
    .tensorflow = in_keras,
    .otherwise = in_any_framework,
};
constexpr Advice learn_statistics{
    .pytorch = "train the layer with `track_running_stats=True`, and call `model.eval()` before exporting",
    .tensorflow = in_keras,
    .otherwise = "have the layer keep running statistics in training, and export the model in inference mode",
};

void check_dropout(const Node& node, Context& context) {
  const auto& inference = context.get<Inference>();
  std::optional<std::vector<double>> ratio = node.input(1) ? inference.reals(node.input(1)) : std::vector{0.5};
  if (context.get<Definitions>().version(node) < 7) {
    const Attribute* is_test = node.attribute("is_test");
    if (!is_test || is_test->integer() != 0) return;
    if (const Attribute* given = node.attribute("ratio")) ratio = {given->real().value_or(0)};
  } else if (inference.integers(node.input(2)) != std::vector<std::int64_t>{1}) {
    return;
  }
  if (ratio == std::vector{0.0}) return;
  const std::string share =
      ratio && ratio->size() == 1 ? fmt::format("{:.3g}%", 100 * ratio->front()) : "a random part";
  context.report(node, "{} zeroes {} of its input at inference", node, share)
      .note("a runtime may optimize it away, so results can be right on one and noisy on another")
      .advise(switch_dropout_off)
      .unsafe_fix(fmt::format("switch {} off; it then passes its input through", node), [&](Edits& edits) {
        if (context.get<Definitions>().version(node) < 7) {
          set_attribute(edits, node, "is_test", 1);
          return;
        }
        std::vector<std::string> inputs = input_names(node);
        inputs.resize(2);
        set_inputs(edits, node, std::move(inputs));
      });
}

void check_spelled_out_dropout(const Node& random, Context& context) {
  const Node* dropout = dropout_drawn_by(random, context);
  if (!dropout) return;
  context.report(random, "{} draws a dropout mask at inference", random)
      .note("{} zeroes a random part of its input with it, so no two runs agree", *dropout)
      .note(
          "{}",
          context.choose(
              {.pytorch = "`Dropout2d` and drop paths are exported like this from a model that is not in `eval()` mode",
               .otherwise = "dropout is exported like this from a model that is in training mode"}))
      .advise(switch_dropout_off);
}

struct SameNumbers : ChainStarts {
  explicit SameNumbers(Analyses& /*analyses*/)
      : ChainStarts([](const Node& node) { return has_trait(node, Trait::rearranges | Trait::casts); }) {}
};

bool is_mean_of(const Value* statistic, const Value* input, Context& context) {
  const Value* mean = context.get<SameNumbers>().of(statistic);
  return mean && mean->producer && mean->producer->is("ReduceMean") && mean->producer->input(0) == input;
}

void offer_stored_statistics(Report& report, const Node& node) {
  const auto is_read = [](const Value* output) { return output && (output->is_output || !output->uses.empty()); };
  if (!node.output(0) || std::ranges::any_of(node.outputs.subspan(1), is_read)) return;
  report.unsafe_fix(
      fmt::format("make {} use its stored mean and variance; its results change", node), [&](Edits& edits) {
        remove_attribute(edits, node, "training_mode");
        edits.set(node.place, field::node::output, bytes_field(field::node::output, node.output(0)->name));
        for (const Value* statistic : node.outputs.subspan(1)) {
          if (statistic && statistic->declared) edits.remove(statistic->declared->place);
        }
      });
}

bool is_reshaped(const Value* value) {
  const Node* producer = value ? value->producer : nullptr;
  if (producer && producer->is("Cast") && producer->input(0)) producer = producer->input(0)->producer;
  return producer && (producer->is("Reshape") || producer->is("Unsqueeze"));
}

// Layer, group and instance normalisation are lowered to a batch of one that has the samples on its channel axis, so
// that each keeps statistics of its own. Nothing can be learned for such channels: the scale is made to fit them.
bool has_samples_as_channels(const Node& node, Context& context) {
  const Shape shape = context.get<Inference>().of(node.input(0)).shape;
  const Value* scale = node.input(1);
  const Expr batch = shape && !shape->empty() ? shape->front() : Expr();
  if (!scale || (batch.is_explicit() && !batch.is(1))) return false;
  const auto& dependence = context.get<Dependence>();
  if (dependence.on_input(*scale) && !dependence.on_input_data(*scale)) return true;
  const auto [stored, stats] = constant_operand(scale, context);
  return stored && is_reshaped(node.input(0)) && (!stats || (stats->min == 1 && stats->max == 1));
}

void check_batch_normalization(const Node& node, Context& context) {
  const auto& definitions = context.get<Definitions>();
  const bool is_training = definitions.version(node) >= 14 ? definitions.integer(node, "training_mode").value_or(0) != 0
                                                           : node.outputs.size() > 1 && node.output(1);
  const bool computes_statistics = is_mean_of(node.input(3), node.input(0), context);
  if ((!is_training && !computes_statistics) || has_samples_as_channels(node, context)) return;
  Report report = context.report(node, "{} normalises with the statistics of each batch, not with learned ones", node);
  report.note("the result for one sample then depends on the others in its batch");
  if (!computes_statistics) offer_stored_statistics(report, node);
  report.advise(is_training ? use_learned_statistics : learn_statistics);
}

// The operators of ONNX Runtime's training build have no schemas here, and so no rows: only their names tell.
bool is_for_training(const Operator& op) {
  if (op.domain.starts_with("ai.onnx.") && op.domain.ends_with(".training")) return true;
  return op.domain == "com.microsoft" &&
         (op.type.ends_with("Grad") || op.type.ends_with("Optimizer") || op.type.ends_with("OptimizerV2") ||
          op.type.starts_with("InPlaceAccumulator"));
}

void check_node(const Node& node, Context& context) {
  if (node.op->domain.empty() && !is_random(node) && !node.is("Dropout") && !node.is("BatchNormalization")) return;
  if (!context.get<Execution>().affects_results(node)) return;
  if (node.is("Dropout")) check_dropout(node, context);
  check_spelled_out_dropout(node, context);
  if (node.is("BatchNormalization")) check_batch_normalization(node, context);
  if (!is_for_training(*node.op)) return;
  context.report(node, "{} computes gradients or updates weights", node)
      .help("export the inference model, not the training graph: inference runtimes lack these operators");
}

void check_model(const Model& model, Context& context) {
  if (model.training_infos.empty()) return;
  context
      .report({*model.graph, "training_info", model.training_infos.front()},
              "the model carries a training procedure in `training_info`")
      .help("clear it with `del model.training_info[:]` before deploying; inference does not use it")
      .unsafe_fix("remove `training_info`; the model can no longer be trained", [&](Edits& edits) {
        for (const Place& info : model.training_infos) edits.remove(info);
      });
}

}  // namespace

extern const Rule rule{
    .id = "training-mode-operator",
    .category = Category::export_,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A node that behaves as in training.",
            .why = "An active `Dropout` makes results noisy, and a `BatchNormalization` on batch statistics makes each "
                   "result depend on the rest of its batch. Running the model twice may not show it: ONNX Runtime's "
                   "optimizer removes most active `Dropout` nodes, while other runtimes keep them. Dropout that is "
                   "spelled out as a random mask, gradient and optimizer "
                   "operators, and `training_info`, are reported too.",
            .remedy = "In PyTorch, call `model.eval()` before exporting: the dynamo exporter does not do it for you. "
                      "Give `F.dropout` "
                      "the argument `training=self.training`. In Keras, call the model with `training=False`. If you "
                      "sample with Monte Carlo dropout, accept the finding "
                      "with `[[allow]]`.",
            .fix = "Unsafe: switches `Dropout` off, makes `BatchNormalization` use its stored statistics, and removes "
                   "`training_info`.",
            .quiet =
                "A `Dropout` whose `training_mode` is absent, false or an input of the model, or whose ratio is 0; and "
                "any `Dropout` at opsets 7 to 11, where it does nothing. A `BatchNormalization` with the samples on "
                "its channel axis, which is how TensorFlow writes a layer normalisation.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <float ratio = {0.5}, bool training = {1}> {
  y = Dropout(x, ratio, training)
})",
        },
    .check_node = check_node,
    .check_model = check_model,
};

}  // namespace onnxlint::rules::training_mode_operator
