// Products of matrices, convolutions, normalisations and softmax.

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

constexpr std::uint8_t most_layers_estimated = 3;

// Sums of `count` products. With `has_gaps` some of them are missing, as at the edge of a padded image.
ValueRange dot_product(const RangeStep& step, const Reals& count, bool has_gaps = false) {
  const ValueRange& a = step.in(0);
  const ValueRange& b = step.in(1);
  ValueRange terms = product_of(a, b);
  const Typical typical = terms.typical;
  const Reached reach = terms.reach;
  const bool grows = terms.nature.grows;
  terms.bounds = stored_as(terms.bounds, step.type());
  if (has_gaps) terms = either_of(terms, ValueRange::number(0));
  ValueRange result = total_of(terms, count, step.type());
  result.reach = count.is(1) && !has_gaps ? reach : Reached();
  result.nature.grows = grows && count.is(1);
  const auto has_both_signs = [](const ValueRange& weights) {
    return weights.is_constant && weights.reach &&
           std::min(-weights.bounds.low, weights.bounds.high) > weights.bounds.magnitude() / 2;
  };
  result.nature.is_signed = has_both_signs(a) != has_both_signs(b) && !result.is_constant;
  result.typical = {};
  if (count.is_point() && typical.layers < most_layers_estimated) {
    result.typical = typical;
    result.typical.size *= static_cast<float>(std::sqrt(count.low));
    ++result.typical.layers;
  }
  return result;
}

ValueRange with_bias(ValueRange product, const ValueRange& bias, ElementType type) {
  const Typical typical = product.typical;
  const double size = std::max(product.bounds.magnitude(), bias.bounds.magnitude());
  const bool cancels =
      (product.bounds.low < 0 && bias.bounds.high > 0) || (product.bounds.high > 0 && bias.bounds.low < 0);
  product = sum_of(product, bias);
  product.bounds = loosened(product.bounds, 4 * epsilon_of(type));
  // The bias may be added first, and be rounded with every term.
  if (cancels && std::isfinite(size)) product.bounds = product.bounds + Reals::around_zero(size * 4 * epsilon_of(type));
  product.typical = typical;
  return product;
}

Reals count_from_axis(const Shape& dims, std::int64_t axis) {
  if (dims && axis < 0) axis += std::ssize(*dims);
  return sizes_of(dims && axis >= 0 && axis <= std::ssize(*dims) ? product(dims->subspan(axis)) : Expr());
}

ValueRange distribution(const RangeStep& step) {
  const Reals& x = step.in(0).bounds;
  ValueRange result = through(step.in(0), [](const Reals& /*x*/) { return Reals{0, 1}; });
  result.bounds.has_nan = x.has_nan || x.has_infinity();
  saturate(result, {0, 1}, step.node().output(0));
  result.reach.is_even = false;
  result.nature = {.is_fraction = true, .is_probability = true, .is_derived = true};
  return result;
}

}  // namespace

void ranges::multiply_matrices(RangeStep& step) {
  const bool is_gemm = step.node().is("Gemm");
  Reals count = step.length(0, is_gemm && step.integer("transA") != 0 ? -2 : -1);
  if (!count.is_point() && step.shape_in(1) && step.shape_in(1)->size() > 1) {
    count = step.length(1, is_gemm && step.integer("transB") != 0 ? -1 : -2);
  }
  ValueRange result = dot_product(step, count);
  // Attention's weights add up to 1.
  const Node* weights = step.has(0) ? step.node().input(0)->producer : nullptr;
  if (!is_gemm && weights && weights->is("Softmax") && weights->attribute("axis") &&
      weights->attribute("axis")->integer() == -1) {
    Reals mixed = loosened(hull(step.in(1).bounds, Reals::point(0)), 0.02);
    mixed.has_nan = true;
    result.bounds = intersection(result.bounds, mixed);
  }
  if (const double alpha = step.real("alpha", 1); alpha != 1) result = product_of(result, ValueRange::number(alpha));
  if (step.has(2))
    result = with_bias(result, product_of(step.in(2), ValueRange::number(step.real("beta", 1))), step.type());
  step.set(result);
}

void ranges::convolve(RangeStep& step) {
  const bool is_transposed = step.node().is("ConvTranspose");
  const Reals count =
      is_transposed ? count_from_axis(step.shape_in(1), 2) * step.length(1, 0) : count_from_axis(step.shape_in(1), 1);
  ValueRange result = dot_product(step, count, true);
  if (is_transposed) result.typical = {};
  step.set(step.has(2) ? with_bias(result, step.in(2), step.type()) : result);
}

void ranges::contract(RangeStep& step) {
  if (step.node().inputs.size() == 2) step.set(dot_product(step, sizes_of(Expr())));
}

void ranges::transform(RangeStep& step) {
  ValueRange result = through(step.in(0), [](const Reals& x) { return x.is(0) ? x : Reals::everything(); });
  result.bounds = Reals::everything();
  result.reach = {};
  result.nature.is_derived = true;
  step.set(result);
}

void ranges::normalize(RangeStep& step) {
  const Node& node = step.node();
  const ValueRange& x = step.in(0);
  const bool has_channels = node.is("InstanceNormalization") || node.is("GroupNormalization");
  const Reals count = count_from_axis(
      step.shape_in(0), has_channels ? (node.is("GroupNormalization") ? 1 : 2) : step.integer("axis", -1));
  const double epsilon = step.real("epsilon", 1e-5);
  ValueRange unit =
      through(x, [&](const Reals& a) { return a.is(0) ? a : Reals::around_zero(std::sqrt(count.high) * 1.02); });
  // A variance that is computed as `mean(x * x) - mean(x) ** 2` cancels where the mean dwarfs the spread.
  unit.bounds.has_nan = true;
  if (epsilon <= 0) unit = ValueRange();
  unit.reach = {};
  unit.typical = {.size = 1};
  unit.nature.is_derived = true;
  // Those that divide by the root of the mean square subtract no mean.
  unit.nature.is_signed =
      x.nature.is_signed || !(node.is("RMSNormalization") || node.is("SimplifiedLayerNormalization"));
  const ValueRange scaled = product_of(unit, step.in(1));
  step.set(step.has(2) ? with_bias(scaled, step.in(2), step.type()) : scaled);
}

void ranges::normalize_batch(RangeStep& step) {
  if (step.integer("training_mode") != 0 || step.node().output(1)) return;
  const Reals deviation = powers(step.in(4).bounds + Reals::point(step.real("epsilon", 1e-5F)), Reals::point(0.5));
  const Reals gain = step.in(1).bounds / deviation;
  const Reals shift = step.in(2).bounds - (step.in(3).bounds * gain);
  ValueRange result = through(step.in(0), [&](const Reals& x) { return (x * gain) + shift; });
  const double size = (step.in(0).bounds.magnitude() + step.in(3).bounds.magnitude()) * gain.magnitude();
  const double error = (size + step.in(2).bounds.magnitude()) * 8 * epsilon_of(step.type());
  result.bounds = size < largest_finite(step.type()) ? result.bounds + Reals::around_zero(error) : Reals::everything();
  result.reach = {};
  result.typical = step.in(1).typical;
  result.nature.is_derived = true;
  step.set(result);
}

void ranges::softmax(RangeStep& step) { step.set(distribution(step)); }

void ranges::log_softmax(RangeStep& step) {
  ValueRange result = ValueRange::within({-infinity, 0, distribution(step).bounds.has_nan});
  result.nature.is_derived = true;
  step.set(result);
}

void ranges::indicate(RangeStep& step) {
  ValueRange result = ValueRange::within({0, 1});
  result.nature.is_whole = true;
  step.set(result);
}

void ranges::recur(RangeStep& step) {
  if (step.node().attribute("activations")) return;
  // A GRU mixes its earlier state into each new one.
  Reals hidden{-1, 1, true};
  if (step.has(5)) hidden = hull(hidden, step.in(5).bounds);
  ValueRange result = ValueRange::within(loosened(hidden, 0.01));
  result.nature.is_derived = true;
  step.set(result, 0);
  step.set(result, 1);
}

void ranges::classify(RangeStep& step) {
  const std::string_view transform = step.string("post_transform");
  if (transform != "LOGISTIC" && transform != "SOFTMAX") return;
  ValueRange scores = ValueRange::within({0, 1, true});
  saturate(scores, {0, 1}, step.node().output(1));
  scores.nature = {.is_fraction = true, .is_probability = true};
  step.set(scores, 1);
}

}  // namespace onnxlint
