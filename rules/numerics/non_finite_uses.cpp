#include "rules/numerics/non_finite_uses.h"

#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/shortfalls.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules {
namespace {

constexpr std::size_t most_steps = 1024;
constexpr std::size_t none = SIZE_MAX;

enum class Effect : std::uint8_t { deliberate, unknown, harms, passes, negates, adds };

struct Step {
  Use use;
  NonFinite kind = NonFinite::nan;
  Spread spread = Spread::mask;
  bool was_added = false;      // It is now part of an activation, as a mask is.
  bool was_looked_up = false;  // It is in a table that an input indexes.
  std::size_t previous = none;
  std::size_t call = none;  // The step that entered the function that it is in.
};

bool moves_elements(const Use& use) {
  const Node& node = *use.node;
  if (node.is("Concat")) return true;
  return use.input == 0 && (rearranges(node) || is_any(node, {"Cast", "CastLike", "Slice", "Split", "Gather", "Trilu",
                                                              "GatherND", "GatherElements", "DequantizeLinear"}));
}

// `invalid-quantization` looks after scales.
bool selects_or_compares(const Use& use) {
  const Node& node = *use.node;
  return ignores_elements(node, use.input) || (node.op->type.ends_with("izeLinear") && use.input == 1) ||
         is_any(node, {"Where", "Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "IsNaN", "IsInf", "Pad",
                       "ScatterND", "ScatterElements", "Scatter", "OneHot", "NonMaxSuppression"});
}

bool sums_products(const Use& use) {
  const Node& node = *use.node;
  const std::string_view type = node.op->type;
  if (type.ends_with("Gemm")) return use.input < 2;
  return type.ends_with("Conv") || type.ends_with("MatMul") || type.ends_with("Normalization") ||
         is_any(node, {"ConvTranspose", "Einsum", "LSTM", "GRU", "RNN", "PRelu"});
}

// Each keeps a NaN and an infinity.
bool averages(const Node& node) {
  return is_any(node, {"ReduceSum", "ReduceMean", "AveragePool", "GlobalAveragePool", "CumSum", "Resize", "Dropout"});
}

bool keeps_nan(const Node& node) {
  return is_any(node, {"Tanh",         "Sigmoid",
                       "Softmax",      "LogSoftmax",
                       "Softplus",     "Relu",
                       "LeakyRelu",    "Elu",
                       "Selu",         "Gelu",
                       "HardSwish",    "Mish",
                       "Erf",          "Neg",
                       "Abs",          "Log",
                       "Reciprocal",   "Sin",
                       "Cos",          "ReduceL1",
                       "ReduceL2",     "ReduceSumSquare",
                       "ReduceProd",   "ReduceLogSumExp",
                       "LogCumSumExp", "Swish",
                       "Expm1",        "Log1p",
                       "SwiGLU",       "GeGLU"});
}

Effect effect_of_factor(const Step& step, Context& context) {
  const ConstantOperand other = constant_operand(step.use.node->input(1 - step.use.input), context);
  if (other && other.stats->zeros == 0) return other.stats->max < 0 ? Effect::negates : Effect::passes;
  // After a mask is added, a factor is a temperature; before, it is the mask's 0 or 1.
  return step.was_added ? Effect::unknown : Effect::harms;
}

Effect effect_on_infinity(const Step& step, Context& context) {
  const Node& node = *step.use.node;
  const bool is_first = step.use.input == 0;
  if (is_any(node, {"Add", "Sum"}) || node.op->type.ends_with("Gemm")) return Effect::adds;
  if (node.is("Sub")) return is_first ? Effect::adds : Effect::negates;
  if (node.is("Neg")) return Effect::negates;
  if (node.is("Mul")) return effect_of_factor(step, context);
  if (node.is("Div")) return is_first ? Effect::passes : Effect::deliberate;
  const bool is_positive = step.kind == NonFinite::positive;
  if (is_any(node, {"Softmax", "LogSoftmax"})) {
    return is_positive || step.spread == Spread::whole ? Effect::harms : Effect::deliberate;
  }
  if (is_any(node, {"Gelu", "HardSwish", "Mish"})) return is_positive ? Effect::passes : Effect::harms;
  if (node.is("LeakyRelu")) return Effect::passes;
  if (is_any(node, {"Relu", "Exp"})) return is_positive ? Effect::passes : Effect::deliberate;
  const bool bounds = is_any(node, {"Clip", "Min", "Max", "ReduceMin", "ReduceMax", "ArgMin", "ArgMax", "TopK",
                                    "MaxPool", "Sigmoid", "Tanh", "ReduceLogSumExp", "LogCumSumExp"});
  return bounds || node.op->type.ends_with("Attention") ? Effect::deliberate : Effect::unknown;
}

Effect effect_of(const Step& step, Context& context) {
  if (selects_or_compares(step.use)) return Effect::deliberate;
  if (moves_elements(step.use)) return Effect::passes;
  if (sums_products(step.use)) return Effect::harms;
  if (step.use.input == 0 && averages(*step.use.node)) return Effect::passes;
  if (step.kind != NonFinite::nan) return effect_on_infinity(step, context);
  if (keeps_nan(*step.use.node)) return Effect::adds;
  const bool computes =
      is_any(*step.use.node, {"Add", "Sum", "Sub", "Mul", "Div", "Pow", "Mean", "Gemm", "Sqrt", "Exp"});
  return computes ? Effect::harms : Effect::unknown;
}

NonFinite negated(NonFinite kind) { return kind == NonFinite::positive ? NonFinite::negative : NonFinite::positive; }

Step after(Step step, Effect effect, Context& context) {
  const Node& node = *step.use.node;
  if (effect == Effect::negates) step.kind = negated(step.kind);
  step.was_added = step.was_added || effect == Effect::adds || node.is("Sub");
  if (step.spread == Spread::whole && is_any(node, {"Concat", "Trilu"})) step.spread = Spread::mask;
  if (node.op->type.starts_with("Gather") && node.input(1) && context.get<Dependence>().on_input_data(*node.input(1))) {
    step.was_looked_up = true;
  }
  return step;
}

// A model may return a fill, masked scores, or the logarithm of a probability of 0.
bool spoils_output(const Step& step) {
  if (step.kind == NonFinite::nan || step.spread == Spread::whole) return step.was_added || step.was_looked_up;
  return step.spread == Spread::stray && step.was_added;
}

class Follower {
 public:
  explicit Follower(Context& context) : context_(context) {}

  Fate run(const Value& constant, const Step& first) && {
    follow(&constant, first);
    for (std::size_t at = 0; at < steps_.size() && fate_.harm.empty(); ++at) take_step(at);
    if (is_cut_short_ && fate_.harm.empty()) {
      context_.get<Shortfalls>().add("numerics",
                                     fmt::format("where a NaN or infinity leads after {} uses", most_steps));
    }
    return std::move(fate_);
  }

 private:
  void take_step(std::size_t at) {
    Step step = steps_[at];
    step.previous = at;
    const Node& node = *step.use.node;
    if (const Function* callee = context_.get<Definitions>().callee(node)) {
      step.call = at;
      if (step.use.input < callee->body->inputs.size()) follow(callee->body->inputs[step.use.input].value, step);
      return;
    }
    const Effect effect = effect_of(step, context_);
    if (effect == Effect::harms) {
      record_harm(at);
    } else if (effect == Effect::unknown) {
      fate_.is_deliberate = false;
      fate_.is_lost = true;
    } else if (effect != Effect::deliberate) {
      step = after(step, effect, context_);
      for (const Value* output : node.outputs) follow(output, step);
    }
  }

  void follow(const Value* value, Step step) {
    while (value && fate_.harm.empty()) {
      if (value->is_output || value->uses.empty()) fate_.is_deliberate = false;
      is_cut_short_ = is_cut_short_ || steps_.size() + value->uses.size() > most_steps;
      for (const Use& use : value->uses.first(std::min(value->uses.size(), most_steps - steps_.size()))) {
        step.use = use;
        steps_.push_back(step);
      }
      value = value->is_output ? leave_graph(*value, step) : nullptr;
    }
  }

  // The value that an output of a branch or a function becomes outside.
  const Value* leave_graph(const Value& value, Step& step) {
    const Graph& graph = *value.graph;
    const auto entry = std::ranges::find(graph.outputs, &value, &ValueInfo::value);
    if (entry == graph.outputs.end()) return nullptr;
    const auto index = static_cast<std::size_t>(entry - graph.outputs.begin());
    if (graph.owner) return graph.owner->is("If") ? graph.owner->output(index) : nullptr;
    if (graph.function && step.call != none) {
      const Step& call = steps_[step.call];
      step.call = call.call;
      return call.use.node->output(index);
    }
    if (&graph == context_.model().graph && spoils_output(step)) {
      record_harm(step.previous);
      fate_.output = &value;
    }
    return nullptr;
  }

  void record_harm(std::size_t last) {
    for (std::size_t at = last; at != none; at = steps_[at].previous) fate_.harm.push_back(steps_[at].use.node);
    std::ranges::reverse(fate_.harm);
    fate_.is_deliberate = false;
  }

  Context& context_;
  std::vector<Step> steps_;
  Fate fate_;
  bool is_cut_short_ = false;
};

}  // namespace

Fate follow_non_finite(const Value& constant, NonFinite kind, Spread spread, Context& context) {
  return Follower(context).run(constant, {.kind = kind, .spread = spread});
}

}  // namespace onnxlint::rules
