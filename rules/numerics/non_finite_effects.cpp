#include "rules/numerics/non_finite_effects.h"

#include "linter/structure/dependence.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules {
namespace {

bool moves_elements(const Use& use) {
  const Node& node = *use.node;
  constexpr Trait moves = Trait::rearranges | Trait::casts | Trait::selects | Trait::dequantizes | Trait::linear;
  return node.is("Concat") || (use.input == 0 && (has_trait(node, moves) || node.is("Trilu")));
}

// One of those that `invalid-quantization` looks after.
bool is_checked_scale(const Use& use) {
  const Operator& op = *use.node->op;
  if (has_trait(op, Trait::quantizes | Trait::dequantizes)) return use.input == 1;
  if (!op.domain.empty() && op.domain != "com.microsoft") return false;
  if (op.type != "QGemm" && op.type != "QLinearConv" && op.type != "QLinearMatMul") return false;
  return use.input == 1 || use.input == 4 || use.input == (op.type == "QGemm" ? 7U : 6U);
}

bool selects_or_compares(const Use& use) {
  const Node& node = *use.node;
  return ignores_elements(node, use.input) || has_trait(node, Trait::fills | Trait::orders | Trait::tests) ||
         node.is("NonMaxSuppression");
}

bool sums_products(const Use& use) {
  if (has_trait(*use.node, Trait::adds_bias)) return use.input < 2;
  return has_trait(*use.node, Trait::layer | Trait::normalizes) || use.node->is("PRelu");
}

Effect effect_of_factor(const Use& use, const Taint& taint, Context& context) {
  const ConstantOperand other = constant_operand(use.node->input(1 - use.input), context);
  if (other && other.stats->zeros == 0) return other.stats->max < 0 ? Effect::negates : Effect::passes;
  // After a mask is added, a factor is a temperature; before, it is the mask's 0 or 1.
  return taint.was_added ? Effect::unknown : Effect::harms;
}

Effect effect_on_infinity(const Use& use, const Taint& taint, Context& context) {
  const Node& node = *use.node;
  const bool is_first = use.input == 0;
  if (node.is("Add") || node.is("Sum") || has_trait(node, Trait::adds_bias)) return Effect::adds;
  if (node.is("Sub")) return is_first ? Effect::adds : Effect::negates;
  if (node.is("Neg")) return Effect::negates;
  if (node.is("Mul")) return effect_of_factor(use, taint, context);
  if (node.is("Div")) return is_first ? Effect::passes : Effect::deliberate;
  const bool is_positive = taint.kind == NonFinite::positive;
  if (has_trait(node, Trait::softmax) && !node.is("Hardmax")) {
    return is_positive || taint.spread == Spread::whole ? Effect::harms : Effect::deliberate;
  }
  if (has_trait(node, Trait::self_gated)) return is_positive ? Effect::passes : Effect::harms;
  if (node.is("LeakyRelu")) return Effect::passes;
  if (node.is("Relu") || node.is("Exp")) return is_positive ? Effect::passes : Effect::deliberate;
  return has_trait(node, Trait::clamps | Trait::takes_infinity | Trait::attends) ? Effect::deliberate : Effect::unknown;
}

}  // namespace

Effect effect_of(const Use& use, const Taint& taint, Context& context) {
  if (selects_or_compares(use) || is_checked_scale(use)) return Effect::deliberate;
  if (moves_elements(use)) return Effect::passes;
  if (sums_products(use)) return Effect::harms;
  if (taint.kind != NonFinite::nan) return effect_on_infinity(use, taint, context);
  if (has_trait(*use.node, Trait::keeps_nan)) return Effect::adds;
  return has_trait(*use.node, Trait::arithmetic | Trait::adds_bias) ? Effect::harms : Effect::unknown;
}

Taint taint_after(const Node& node, Effect effect, Taint taint, Context& context) {
  if (effect == Effect::negates) {
    taint.kind = taint.kind == NonFinite::positive ? NonFinite::negative : NonFinite::positive;
  }
  taint.was_added = taint.was_added || effect == Effect::adds || node.is("Sub");
  if (taint.spread == Spread::whole && (node.is("Concat") || node.is("Trilu"))) taint.spread = Spread::mask;
  if (has_trait(node, Trait::looks_up) && node.input(1) && context.get<Dependence>().on_input_data(*node.input(1))) {
    taint.was_looked_up = true;
  }
  return taint;
}

}  // namespace onnxlint::rules
