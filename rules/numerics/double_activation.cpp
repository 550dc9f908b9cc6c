#include "linter/ops/traits.h"
#include "linter/ranges/consequences.h"
#include "linter/structure/dependence.h"
#include "rules/numerics/repeats.h"

namespace onnxlint::rules::double_activation {
namespace {

// Scores that are spread wider than this have been scaled on purpose, as by a temperature or a calibration.
constexpr double widest_spread = 2;
constexpr std::size_t most_steps_back = 24;

bool may_activate(const Operator& op) { return is_among(op, {"Sigmoid", "Softmax", "LogSoftmax", "Exp"}); }

// The nearest node that may have made a probability of the value. It needs no ranges, and so decides whether they are
// worth computing.
const Node* earlier_activation(const Value* value, const Dependence& dependence) {
  const auto varies = [&](const Value* input) { return input && dependence.on_input_data(*input); };
  for (std::size_t steps = 0; steps < most_steps_back && value && value->producer; ++steps) {
    const Node& node = *value->producer;
    if (node.is("Sigmoid") || node.is("Softmax") || has_trait(node, Trait::predicts)) return &node;
    if (has_trait(node, Trait::arithmetic | Trait::clamps) || node.is("Neg")) {
      const auto first = std::ranges::find_if(node.inputs, varies);
      if (first == node.inputs.end() || (node.is("Mul") && std::ranges::all_of(node.inputs, varies))) return nullptr;
      if (node.is("Div") && varies(node.input(1)))
        return node.input(0) && node.input(0)->producer && node.input(0)->producer->is("Exp") ? &node : nullptr;
      value = *first;
    } else if (only_moves({&node, 0}) || has_trait(node, Trait::linear | Trait::resizes | Trait::pools |
                                                             Trait::reduces | Trait::quantizes | Trait::dequantizes)) {
      value = node.input(0);
    } else {
      return nullptr;
    }
  }
  return nullptr;
}

// Whether the `Exp` is that of `1 / (1 + exp(x))`.
bool spells_sigmoid(const Node& node, const Ranges& ranges) {
  const std::vector<const Node*> path =
      path_to_victim_of_zero(node.output(0)->uses.size() == 1 ? node.output(0)->uses[0].node->output(0) : nullptr);
  if (path.empty() || path.back()->is("Log")) return false;
  const Node& sum = *node.output(0)->uses[0].node;
  return sum.is("Add") && (ranges.of(sum.input(0)).bounds.is(1) || ranges.of(sum.input(1)).bounds.is(1));
}

Report report(const Node& node, const Node& earlier, const Reals& scores, Context& context) {
  Report report = context.report(node, "{} {} a probability that {} has made already", node,
                                 node.is("Exp") ? "is part of a sigmoid of" : "is applied to", earlier);
  if (has_trait(node, Trait::softmax)) {
    report.note("no class can then be more than {:.2g} times as likely as another", std::exp(scores.width()));
  } else {
    const Reals result = image(node.is("Exp") ? -scores : scores, [](double x) { return 1 / (1 + std::exp(-x)); });
    report.note("the result can only lie between {:.2g} and {:.2g}", result.low, result.high);
  }
  return report.gist("{} follows {}", node, earlier)
      .advise(
          {.scikit_learn = "convert with `options={\"raw_scores\": True}` for the inner classifier, or calibrate it "
                           "outside the pipeline",
           .otherwise = "remove one of the two: the model may end in an activation that the export script adds again"});
}

void check(const Model& model, Context& context) {
  if (!uses_any(model, may_activate)) return;
  const auto& dependence = context.get<Dependence>();
  Repeats repeats;
  const auto is_suspect = [&](const Node& node) { return earlier_activation(node.input(0), dependence) != nullptr; };
  for (const Node* node : nodes_that_count(context, may_activate, is_suspect)) {
    const Ranges& ranges = ranges_of(context);
    const ValueRange& scores = ranges.of(node->input(0));
    if (!scores.nature.is_probability || scores.bounds.width() > widest_spread) continue;
    if (node->is("Exp") && !spells_sigmoid(*node, ranges)) continue;
    const Node* earlier = earlier_activation(node->input(0), dependence);
    repeats.add(fmt::format("{} {}", earlier->op->type, node->op->type), *node,
                [&context, &scores, node, earlier] { return report(*node, *earlier, scores.bounds, context); });
  }
  repeats.report_all();
}

}  // namespace

extern const Rule rule{
    .id = "double-activation",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A sigmoid or softmax is applied to what is a probability already.",
            .why =
                "The order of the scores survives, so accuracy looks right, but the numbers no longer mean anything. "
                "A second sigmoid gives only 0.5 to 0.73, so a threshold of 0.5 accepts everything. The usual cause is "
                "an export script that adds an activation to a model that ends in one.",
            .remedy = "Remove one of the two.",
            .quiet =
                "A probability that is scaled up first, as by a temperature or a calibration, or that is mixed with "
                "other scores. A softmax over the best few that `TopK` has picked.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,4] x) => (float[N,4] y) {
  p = Sigmoid(x)
  y = Sigmoid(p)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::double_activation
