// To integers by a scale and a zero point, and back.

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {

void ranges::quantize(RangeStep& step) {
  if (!is_integer(step.type())) return;
  const ValueRange& x = step.in(0);
  const Reals& scale = step.in(1).bounds;
  const Reals zero = step.in_or(2, 0).bounds;
  const Reals levels = values_of(step.type());
  const auto level_of = [&](const Reals& real, double error) {
    const Reals exact = loosened(real / scale, error);
    if (exact.has_nan) return levels;
    const Reals shifted = image(exact, [](double each) { return std::nearbyint(each); }) + zero;
    return lesser_of(greater_of(shifted, Reals::point(levels.low)), Reals::point(levels.high));
  };
  ValueRange result = through(x, [&](const Reals& real) { return level_of(real, 0); });
  result.bounds = level_of(x.bounds, 4 * epsilon_of(step.inference().of(step.node().input(0)).element));
  result.reach.is_mask = x.reach.is_mask;
  if (!scale.is_point() || !zero.is_point()) result.reach = {};
  step.set(result);
}

void ranges::dequantize(RangeStep& step) {
  const ValueRange& levels = step.in(0);
  const ValueRange zero = step.in_or(2, 0);
  const Reals& scale = step.in(1).bounds;
  ValueRange result = through(levels, [&](const Reals& level) { return (level - zero.bounds) * scale; });
  result.bounds = loosened(result.bounds, levels.bounds.magnitude() > 2048 ? 2 * epsilon_of(step.type()) : 0);
  result.is_constant = levels.is_constant && zero.is_constant && step.in(1).is_constant;
  if (!scale.is_point() || !zero.is_number() || result.reach.span.has_infinity()) result.reach = {};
  result.reach.is_mask =
      result.reach &&
      (levels.reach.is_mask || (result.is_constant && result.reach.span.low < -9000 && result.reach.span.high <= 0));
  // The pair stands for the value that went in.
  const Node* quantizer = step.has(0) ? step.node().input(0)->producer : nullptr;
  if (quantizer && quantizer->op->type == "QuantizeLinear") result.nature = step.of(quantizer->input(0)).nature;
  result.nature.is_whole = false;
  step.set(result);
}

}  // namespace onnxlint
