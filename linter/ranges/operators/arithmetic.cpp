// Sums, products, powers and clamps, with the relations that they keep.

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

using Form = Kinship::Form;

// A larger bound of a `Clip` is a safety net, and says nothing of the data.
constexpr double largest_telling_bound = 9999;

// What is no less than a norm is a norm too.
Kinship raised(const Kinship& kinship) {
  return kinship.form == Form::sum_of_squares || kinship.form == Form::norm ? kinship : Kinship();
}

bool is_about(const RangeStep& step, const ValueRange& summary, Form form, std::size_t input) {
  return summary.kinship.is(form) && are_equal(summary.kinship.base, step.node().input(input), step.inference());
}

// `inverse` is the most that one over the norm can be.
void normalize_by(ValueRange& result, const ValueRange& x, const Kinship& norm, double inverse, const RangeStep& step) {
  const ElementType type = step.type();
  const double root = std::sqrt(norm.divisor);
  // A square that underflows is missing from the norm.
  const double lost = norm.is_root ? std::sqrt(least_normal(type)) * inverse * root : 0;
  Reals unit = Reals::around_zero((root * 1.02) + lost);
  if (x.bounds.low >= 0) unit.low = 0;
  unit.has_nan = true;
  if (is_float(type) && std::isfinite(inverse)) result.bounds = intersection(result.bounds, unit);
  result.reach = {};
  result.typical = {.size = norm.divisor > 1 ? 1.0F : 0.0F};
  result.nature = {.is_fraction = true, .is_signed = x.nature.is_signed, .is_derived = true};
}

ValueRange square_of(const RangeStep& step) {
  const ValueRange& x = step.in(0);
  ValueRange result = through(x, squares);
  result.kinship = {.base = step.node().input(0), .form = Form::square};
  result.typical = product_of(x, x).typical;
  result.nature = {.is_whole = x.nature.is_whole, .is_derived = true};
  return result;
}

ValueRange root_of(const ValueRange& x) {
  ValueRange result = through(x, [](const Reals& a) { return powers(a, Reals::point(0.5)); });
  result.typical = x.typical;
  result.typical.size = std::sqrt(x.typical.size);
  if (x.kinship.form == Form::sum_of_squares) {
    result.kinship = x.kinship;
    result.kinship.form = Form::norm;
    result.kinship.is_root = true;
  }
  return result;
}

ValueRange inverse_of(const ValueRange& x) {
  ValueRange result = through(x, [](const Reals& a) { return Reals::point(1) / a; });
  if (result.reach.span.has_infinity() || !x.is_constant) result.reach = {};
  if (x.is_number() && x.typical.size > 0) result.typical.size = 1 / x.typical.size;
  if (x.kinship.form == Form::norm) {
    result.kinship = x.kinship;
    result.kinship.form = Form::inverse_norm;
  }
  return result;
}

// Whether `gate` is `Sigmoid(x)` or the like, so that `x * gate` has a floor.
bool is_own_gate(const RangeStep& step, const Value* x, const Value* gate) {
  return gate && gate->producer && gate->producer->is("Sigmoid") &&
         are_equal(gate->producer->input(0), x, step.inference());
}

ValueRange clamped(const ValueRange& x, const ValueRange& bound, bool from_below) {
  const auto function = from_below ? greater_of : lesser_of;
  ValueRange result = through(x, bound, function);
  const ValueRange& data = x.is_constant ? bound : x;
  const ValueRange& limit = x.is_constant ? x : bound;
  if (limit.is_number()) {
    result.reach = through(data, [&](const Reals& a) { return function(a, limit.bounds); }).reach;
    result.reach.is_mask = data.reach.is_mask && result.reach.span.magnitude() > largest_telling_bound;
    if (from_below && limit.bounds.low < data.typical.size) result.typical = data.typical;
    result.nature = data.nature;
    result.nature.is_whole = data.nature.is_whole && limit.nature.is_whole;
    result.nature.is_signed = data.nature.is_signed && result.bounds.low < 0;
    result.nature.grows = data.nature.grows && from_below;
  }
  if (from_below) result.kinship = raised(data.kinship);
  return result;
}

// Data that is clamped on both sides is expected to get to both.
void reach_clamps(ValueRange& result, const RangeStep& step) {
  const Reals span{result.bounds.low, result.bounds.high};
  const ValueRange& x = step.in(0);
  const bool cuts = span.low > x.bounds.low || span.high < x.bounds.high;
  if (!result.reach && !result.is_constant && cuts && span.magnitude() <= largest_telling_bound &&
      (step.node().is("Clip") ? span.low > x.bounds.low && span.high < x.bounds.high : !x.nature.is_fraction)) {
    saturate(result, span, step.node().output(0));
  }
}

void clamp_all(RangeStep& step, bool from_below) {
  ValueRange result = step.in(0);
  for (std::size_t i = 1; i < step.node().inputs.size(); ++i) result = clamped(result, step.in(i), from_below);
  if (step.in(1).is_number()) reach_clamps(result, step);
  step.set(result);
}

// Before opset 7, the second operand may line up with other axes than the last.
bool broadcasts_from_the_end(const RangeStep& step) { return !step.node().attribute("axis"); }

}  // namespace

void ranges::add(RangeStep& step) {
  const std::size_t count = step.node().inputs.size();
  ValueRange result = step.in(0);
  for (std::size_t i = 1; i < count; ++i) {
    if (i > 1) result.bounds = stored_as(result.bounds, step.type());
    result = sum_of(result, step.in(i));
  }
  if (count > 2) result.bounds = loosened(result.bounds, static_cast<double>(count) * epsilon_of(step.type()));
  for (std::size_t i = 0; count == 2 && i < 2 && result.kinship.form == Form::none; ++i) {
    if (step.in(1 - i).bounds.low >= 0) result.kinship = raised(step.in(i).kinship);
  }
  if (step.node().is("Mean") && count > 1) {
    result.bounds = loosened(stored_as(result.bounds, step.type()), epsilon_of(step.type()));
    result = product_of(result, ValueRange::number(1 / static_cast<double>(count)));
  }
  step.set(result);
}

void ranges::subtract(RangeStep& step) {
  const ValueRange& subtrahend = step.in(1);
  ValueRange negated = through(subtrahend, std::negate());
  negated.typical = subtrahend.typical;
  negated.nature = subtrahend.nature;
  negated.nature.is_signed = false;
  negated.reach.is_mask = subtrahend.reach.is_mask && subtrahend.reach.span.high > 1;
  ValueRange result = sum_of(step.in(0), negated);
  if (step.in(0).nature.grows && subtrahend.nature.grows) result.nature.grows = false;
  const bool is_maximum = is_about(step, subtrahend, Form::maximum, 0);
  const Node* source = step.has(1) ? step.node().input(1)->producer : nullptr;
  if (is_float(step.type()) && broadcasts_from_the_end(step) &&
      (is_maximum || is_about(step, subtrahend, Form::ceiling, 0))) {
    result.bounds.high = std::min(result.bounds.high, 0.0);
    result.reach = {};
    // Broadcasting to a higher rank would renumber the axes.
    const bool keeps_rank =
        step.shape(step.node().output(0)).value_or(Dims()).size() == step.shape_in(0).value_or(Dims()).size();
    if (is_maximum && keeps_rank) result.kinship = {.axes = subtrahend.kinship.axes, .form = Form::peaks_at_zero};
  } else if (is_float(step.type()) && source && source->is("Floor") &&
             are_equal(source->input(0), step.node().input(0), step.inference())) {
    result.bounds = intersection(result.bounds, {0, 1, true});
  } else if (source && source->is("ReduceMean") &&
             are_equal(source->input(0), step.node().input(0), step.inference())) {
    result.typical = step.in(0).typical;
    result.nature.is_signed = true;
  }
  step.set(result);
}

void ranges::multiply(RangeStep& step) {
  const Node& node = step.node();
  if (are_equal(node.input(0), node.input(1), step.inference())) return step.set(square_of(step));
  ValueRange result = product_of(step.in(0), step.in(1));
  for (std::size_t i = 0; i < 2 && broadcasts_from_the_end(step); ++i) {
    const ValueRange& other = step.in(1 - i);
    if (is_about(step, other, Form::inverse_norm, i)) {
      normalize_by(result, step.in(i), other.kinship, other.bounds.magnitude(), step);
    } else if (is_own_gate(step, node.input(i), node.input(1 - i))) {
      // An approximate sigmoid may stay just above 0.
      const double floor = -0.28 + (step.in(i).bounds.low * 1e-6);
      result.bounds.low = std::min(result.bounds.high, std::max(result.bounds.low, floor));
      result.reach = {};
    }
  }
  step.set(result);
}

void ranges::divide(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const ValueRange& divisor = step.in(1);
  ValueRange result = through(x, divisor, std::divides());
  if (divisor.is_constant && !divisor.bounds.contains(0)) {
    const ValueRange scaled = product_of(x, inverse_of(divisor));
    result.reach = scaled.reach;
    result.typical = scaled.typical;
    result.nature = scaled.nature;
    if (is_float(step.type()) && x.reach && x.nature.is_whole && divisor.bounds.low > 1)
      result.nature.is_fraction = true;
    if (divisor.is_number() && divisor.bounds.low >= 1 && x.kinship.form == Form::sum_of_squares) {
      result.kinship = x.kinship;
      result.kinship.divisor *= static_cast<float>(divisor.bounds.low);
    }
  } else if (x.bounds.is(1)) {
    result.kinship = inverse_of(divisor).kinship;
  } else if (broadcasts_from_the_end(step) && is_about(step, divisor, Form::norm, 0)) {
    normalize_by(result, x, divisor.kinship, divisor.bounds.low > 0 ? 1 / divisor.bounds.low : infinity, step);
    const Node* numerator = step.node().input(0)->producer;
    result.nature.is_probability = numerator && numerator->is("Exp");
  }
  if (!is_float(step.type())) result.kinship = {};
  step.set(result);
}

void ranges::power(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const Reals& exponent = step.in(1).bounds;
  ValueRange result = through(x, step.in(1), powers);
  if (exponent.is(2)) {
    result = square_of(step);
  } else if (exponent.is(0.5)) {
    result = root_of(x);
  } else if (exponent.is(-0.5)) {
    result.kinship = inverse_of(root_of(x)).kinship;
  } else if (exponent.is_point() && exponent.low > 0) {
    result.reach = through(x, [&](const Reals& a) { return powers(a, exponent); }).reach;
  }
  if (!exponent.is(2)) result.bounds = loosened(result.bounds, 4 * epsilon_of(step.type()));
  if (!is_float(step.type())) result.kinship = {};
  step.set(result);
}

void ranges::square_root(RangeStep& step) { step.set(root_of(step.in(0))); }
void ranges::reciprocal(RangeStep& step) { step.set(inverse_of(step.in(0))); }

void ranges::negate(RangeStep& step) {
  ValueRange result = product_of(step.in(0), ValueRange::number(-1));
  result.reach = through(step.in(0), std::negate()).reach;
  step.set(result);
}

void ranges::absolute(RangeStep& step) {
  ValueRange result = through(step.in(0), magnitudes);
  result.typical = step.in(0).typical;
  result.nature.is_whole = step.in(0).nature.is_whole;
  if (is_float(step.type())) result.kinship = {.base = step.node().input(0), .form = Form::magnitude};
  step.set(result);
}

void ranges::modulo(RangeStep& step) {
  const bool follows_divisor = step.integer("fmod") == 0;
  step.set(through(step.in(0), step.in(1), [&](const Reals& x, const Reals& divisor) {
    if (divisor.contains(0)) return Reals::everything();
    const Reals& sign = follows_divisor ? divisor : x;
    const double size = divisor.magnitude();
    return Reals{sign.low < 0 ? -size : 0, sign.high > 0 ? size : 0, x.has_nan || divisor.has_nan || x.has_infinity()};
  }));
}

void ranges::maximum(RangeStep& step) { clamp_all(step, true); }
void ranges::minimum(RangeStep& step) { clamp_all(step, false); }

void ranges::clip(RangeStep& step) {
  const double largest = largest_finite(step.type());
  ValueRange result = step.in(0);
  // A bound that is left out is the end of the type's finite numbers, or is not applied at all.
  for (const bool from_below : {true, false}) {
    const std::size_t index = from_below ? 1 : 2;
    const char* const name = from_below ? "min" : "max";
    if (step.has(index) || step.node().attribute(name)) {
      result = clamped(result, step.in_or(index, step.real(name, 0)), from_below);
    } else if (result.bounds.low > largest || result.bounds.high < -largest) {
      result.bounds = hull(result.bounds, Reals::point(std::copysign(largest, result.bounds.low)));
    }
  }
  if (result.kinship.form != Form::norm && result.kinship.form != Form::sum_of_squares) result.kinship = {};
  reach_clamps(result, step);
  step.set(result);
}

void ranges::relu(RangeStep& step) {
  ValueRange result = clamped(step.in(0), ValueRange::number(0), true);
  result.typical.size *= 0.7F;
  step.set(result);
}

}  // namespace onnxlint
