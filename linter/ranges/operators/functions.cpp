// Functions of one element.

#include <numbers>

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

using RealFunction = double (*)(double);

// Runtimes approximate these functions, to about this share of the result or of 1.
double approximation_error(const RangeStep& step) { return std::max(1e-5, 2 * epsilon_of(step.type())); }

ValueRange approximated(const RangeStep& step, RealFunction function, const Reals& domain = {-infinity, infinity}) {
  ValueRange result = through(step.in(0), [&](const Reals& x) { return image(x, function, domain); });
  if (result.reach.span.has_infinity()) result.reach = {};
  result.bounds = loosened(result.bounds, approximation_error(step));
  return result;
}

// For a monotonic function that levels off at both ends.
template <class Function>
ValueRange squashed(const RangeStep& step, const Function& function) {
  const ValueRange& x = step.in(0);
  const Reals limits = image({-1e300, 1e300}, function);
  ValueRange result = through(x, [&](const Reals& a) {
    return image(intersection(hull(a, a.has_infinity() ? Reals::point(0) : a), {-1e300, 1e300, true}), function);
  });
  const Reals exact{result.bounds.low, result.bounds.high};
  result.bounds =
      intersection(result.bounds + Reals::around_zero(approximation_error(step)), {limits.low, limits.high, true});
  if (x.bounds.has_nan) result.bounds = hull(result.bounds, limits);
  if (!x.reach && !x.is_constant) saturate(result, exact, step.node().output(0));
  result.typical = {.size = x.typical.size >= 1 || limits.low == 0 ? 0.5F : 0};
  result.nature.is_fraction = true;
  return result;
}

void round_by(RangeStep& step, RealFunction function) {
  ValueRange result = through(step.in(0), [&](const Reals& x) { return image(x, function); });
  result.typical = step.in(0).typical;
  result.nature.is_whole = true;
  result.nature.is_signed = step.in(0).nature.is_signed && step.in(0).typical.size > 2;
  step.set(result);
}

// For a function that lies between 0 and `x` for positive numbers, and between `floor` and 0 for the others.
void rectify(RangeStep& step, double floor) {
  const ValueRange& x = step.in(0);
  ValueRange result = through(x, [&](const Reals& a) {
    if (a.is(0)) return a;
    return Reals{a.low < 0 ? floor : 0, std::max(a.high, 0.0), a.has_nan || a.has_infinity()};
  });
  result.bounds.high *= 1 + approximation_error(step);
  result.reach = {};
  result.typical = x.typical;
  result.typical.size *= 0.6F;
  result.nature.is_signed = x.nature.is_signed;
  step.set(result);
}

}  // namespace

void ranges::exponential(RangeStep& step) {
  ValueRange result = approximated(step, [](double x) { return std::exp(x); });
  if (result.bounds.low < least_normal(ElementType::float32)) result.bounds.low = 0;
  if (!result.bounds.is_empty()) result.bounds.high = std::max(result.bounds.high, least_normal(ElementType::float32));
  if (step.in(0).bounds.high <= 0) result.bounds.high = std::min(result.bounds.high, 1.0);
  if (step.in(0).kinship.form == Kinship::Form::peaks_at_zero) {
    result.kinship = step.in(0).kinship;
    result.kinship.form = Kinship::Form::peaks_at_one;
  }
  step.set(result);
}

void ranges::logarithm(RangeStep& step) {
  ValueRange result = approximated(step, [](double x) { return std::log(x); }, {0, infinity});
  if (result.blank.span.has_infinity()) result.blank.span = Reals::everything();
  step.set(result);
}

void ranges::arc_cosine(RangeStep& step) {
  step.set(approximated(step, [](double x) { return std::acos(x); }, {-1, 1}));
}
void ranges::arc_sine(RangeStep& step) {
  step.set(approximated(step, [](double x) { return std::asin(x); }, {-1, 1}));
}
void ranges::arc_tangent(RangeStep& step) {
  step.set(approximated(step, [](double x) { return std::atan(x); }));
}

void ranges::sigmoid(RangeStep& step) {
  ValueRange result = squashed(step, [](double x) { return 1 / (1 + std::exp(-x)); });
  result.nature.is_probability = true;
  step.set(result);
}

void ranges::hard_sigmoid(RangeStep& step) {
  const double slope = step.real("alpha", 0.2);
  const double offset = step.real("beta", 0.5);
  step.set(squashed(step, [&](double x) { return std::clamp((slope * x) + offset, 0.0, 1.0); }));
}

void ranges::hyperbolic_tangent(RangeStep& step) {
  step.set(squashed(step, [](double x) { return std::tanh(x); }));
}
void ranges::error_function(RangeStep& step) {
  step.set(squashed(step, [](double x) { return std::erf(x); }));
}

void ranges::softsign(RangeStep& step) {
  ValueRange result = squashed(step, [](double x) { return x / (1 + std::abs(x)); });
  if (step.in(0).bounds.has_infinity()) result.bounds.has_nan = true;
  step.set(result);
}

void ranges::softplus(RangeStep& step) {
  ValueRange result =
      approximated(step, [](double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); });
  result.bounds = intersection(result.bounds + Reals::around_zero(approximation_error(step)), {0, infinity, true});
  // Some runtimes compute `log(1 + exp(x))` as it is written.
  if (step.in(0).bounds.high > std::log(largest_finite(step.type()))) result.bounds.high = infinity;
  step.set(result);
}

void ranges::wave(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const bool is_sine = step.node().is("Sin");
  ValueRange result = through(x, [&](const Reals& a) {
    if (a.is(0)) return Reals::point(is_sine ? 0 : 1);
    return Reals{-1, 1, a.has_nan || a.has_infinity()};
  });
  result.reach = {};
  if (!x.is_constant && (x.reach ? x.reach.span : x.bounds).width() >= 2 * std::numbers::pi) {
    saturate(result, {-1, 1}, step.node().output(0));
  }
  result.nature.is_fraction = true;
  step.set(result);
}

void ranges::round_up(RangeStep& step) {
  round_by(step, [](double x) { return std::ceil(x); });
}
void ranges::round_down(RangeStep& step) {
  round_by(step, [](double x) { return std::floor(x); });
}
void ranges::round_nearest(RangeStep& step) {
  round_by(step, [](double x) { return std::nearbyint(x); });
}

void ranges::sign(RangeStep& step) {
  ValueRange result = through(step.in(0), [](const Reals& x) {
    const Reals signs = image(x, [](double each) { return each == 0 ? 0 : std::copysign(1.0, each); });
    return x.has_nan ? hull(signs, Reals::point(0)) : signs;
  });
  result.nature.is_whole = true;
  step.set(result);
}

void ranges::gate_itself(RangeStep& step) { rectify(step, -0.38); }

void ranges::exponential_unit(RangeStep& step) {
  if (const double alpha = step.real("alpha", 1); alpha > 0) rectify(step, -alpha);
}

void ranges::leaky_relu(RangeStep& step) {
  const ValueRange& x = step.in(0);
  ValueRange result = through(x, step.in_or(1, step.real("alpha", 0.01F)), [](const Reals& a, const Reals& slope) {
    return hull(intersection(a, {0, infinity, true}), intersection(a, {-infinity, 0}) * slope);
  });
  result.typical = x.typical;
  result.typical.size *= 0.7F;
  result.nature.is_signed = x.nature.is_signed && result.bounds.low < 0;
  step.set(result);
}

}  // namespace onnxlint
