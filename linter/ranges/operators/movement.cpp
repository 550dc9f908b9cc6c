// Operators that make, move or convert elements, and compute nothing with them.

#include "linter/ops/traits.h"
#include "linter/ranges/operator_table.h"
#include "linter/ranges/sources.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

// Whether the result has the shape that the reduction would have given, had it kept its axes.
bool restores_axes(const RangeStep& step, const Kinship& kinship) {
  const Shape base = step.shape(kinship.base);
  const Shape result = step.shape(step.node().output(0));
  if (!base || !result || base->size() != result->size()) return false;
  if (!step.node().is("Reshape") && !step.node().is("Unsqueeze")) return false;
  // The number of elements settles one axis that is not known to agree.
  int doubts = 0;
  for (std::size_t axis = 0; axis < base->size(); ++axis) {
    const Expr wanted = (kinship.axes >> axis & 1U) != 0 ? Expr(1) : (*base)[axis];
    if (!(*result)[axis].is(wanted)) ++doubts;
  }
  return doubts <= 1;
}

Kinship kinship_after_rearranging(const RangeStep& step) {
  Kinship kinship = step.in(0).kinship;
  if (has_trait(step.node(), Trait::copies)) return kinship;
  if (!kinship.base || kinship.axes == 0) return {};
  if (!kinship.lacks_axes && step.node().is("Expand")) return kinship;
  kinship.lacks_axes = false;
  return restores_axes(step, kinship) ? kinship : Kinship();
}

ValueRange with_zeros(const ValueRange& range) {
  ValueRange result = either_of(range, ValueRange::number(0));
  result.typical = range.typical;
  return result;
}

// An index below `count`.
ValueRange index_below(const Reals& count, const Value* result) {
  ValueRange range = ValueRange::within({0, std::max(0.0, count.high - 1)});
  if (count.is_point()) {
    saturate(range, range.bounds, result);
    range.reach.is_even = false;
  }
  range.nature.is_position = true;
  return range;
}

}  // namespace

void ranges::constant(RangeStep& step) { step.set(range_of_stored(*step.node().output(0), step.analyses())); }

void ranges::rearrange(RangeStep& step) {
  ValueRange result = step.in(0);
  result.kinship = kinship_after_rearranging(step);
  step.set(result);
}

void ranges::select(RangeStep& step) {
  for (std::size_t i = 0; i < step.node().outputs.size(); ++i) {
    ValueRange part = part_of(step.in(0), step.node().output(i));
    // Which elements it gets is up to the indices.
    if (has_trait(step.node(), Trait::looks_up) && !step.in(1).is_constant) part.is_constant = false;
    step.set(part, i);
  }
}

void ranges::convert(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const ElementType from = step.inference().of(step.node().input(0)).element;
  const ElementType to = step.type();
  if (to == ElementType::boolean) {
    return step.set(through(
        x, [](const Reals& a) { return Reals{a.contains(0) || a.is_empty() ? 0.0 : 1.0, a.is(0) ? 0.0 : 1.0}; }));
  }
  ValueRange result = x;
  if (uncast(step.node().output(0), step.inference()) == step.node().output(0)) result.kinship = {};
  if (is_integer(to) && is_float(from)) {
    // Runtimes round to the narrowest integers, and truncate to the others.
    if (bits_of(to) < 8) result.bounds = {std::floor(x.bounds.low), std::ceil(x.bounds.high), x.bounds.has_nan};
    result.nature = {.is_position = x.nature.is_position, .grows = x.nature.grows};
  }
  step.set(result);
}

void ranges::concatenate(RangeStep& step) {
  ValueRange result = step.in(0);
  result.kinship = {};
  for (std::size_t i = 1; i < step.node().inputs.size(); ++i) result = either_of(result, step.in(i));
  step.set(result);
}

void ranges::pad(RangeStep& step) {
  const std::string_view mode = step.string("mode");
  ValueRange result = step.in(0);
  result.kinship = {};
  if (mode.empty() || mode == "constant") {
    result = either_of(result, step.in_or(2, step.real("value", 0)));
    result.typical = step.in(0).typical;
  }
  step.set(result);
}

void ranges::triangle(RangeStep& step) { step.set(with_zeros(step.in(0))); }

void ranges::scatter(RangeStep& step) {
  const std::string_view reduction = step.string("reduction");
  if (reduction == "add" || reduction == "mul") return;
  ValueRange result = either_of(step.in(0), step.in(2));
  if (!result.reach.is_mask) result.reach = {};  // Any of them may be overwritten.
  result.is_constant = result.is_constant && step.in(1).is_constant;
  step.set(result);
}

void ranges::dropout(RangeStep& step) {
  const bool infers = step.version() >= 7 ? !step.has(2) || step.in(2).bounds.is(0) : step.integer("is_test") != 0;
  if (infers) step.set(step.in(0));
}

void ranges::resize(RangeStep& step) {
  if (step.string("mode") == "cubic" || step.string("coordinate_transformation_mode") == "tf_crop_and_resize") return;
  ValueRange result = step.in(0);
  result.kinship = {};
  if (!result.reach.is_even) result.reach = {};
  if (step.string("mode") != "nearest") {
    const double error = is_float(step.type()) ? 64 * epsilon_of(step.type()) : 0;
    result.bounds = is_float(step.type()) ? loosened(result.bounds, error) : result.bounds + Reals::around_zero(1);
    if (result.bounds.has_infinity()) result.bounds.has_nan = true;
    result.nature.is_whole = false;
  }
  step.set(result);
}

void ranges::top(RangeStep& step) {
  ValueRange values = part_of(step.in(0), step.node().output(0));
  values.reach = {};
  // A router weighs its best experts anew.
  values.nature.is_probability = false;
  values.nature.is_signed = false;
  step.set(values);
  step.set(index_below(step.length(0, step.integer("axis", -1)), step.node().output(1)), 1);
}

void ranges::position(RangeStep& step) {
  const Reals count = step.node().is("NonZero") ? sizes_of(Expr()) : step.length(0, step.integer("axis"));
  step.set(index_below(count, step.node().output(0)));
}

void ranges::sizes(RangeStep& step) { step.set(ValueRange::within({0, longest_axis})); }

void ranges::count(RangeStep& step) {
  const ValueRange& start = step.in(0);
  const ValueRange& limit = step.in(1);
  const Reals& stride = step.in(2).bounds;
  ValueRange result = ValueRange::within(hull(start.bounds, limit.bounds));
  if (stride.low > 0) result.bounds.low = start.bounds.low;
  if (is_float(step.type()))
    result.bounds =
        result.bounds + Reals::around_zero(start.bounds.is(0) && stride.is(1) ? 0 : result.bounds.magnitude() * 0.01);
  result.blank.span = result.bounds;
  result.is_constant = start.is_constant && limit.is_constant;
  if (start.is_number() && limit.is_number() && stride.is_point() && stride.low > 0 &&
      limit.bounds.low > start.bounds.low) {
    const double steps = std::ceil((limit.bounds.low - start.bounds.low) / stride.low) - 1;
    result.reach = {.span = {start.bounds.low, start.bounds.low + (steps * stride.low)},
                    .origin = step.node().output(0)};
    result.is_constant = true;
  }
  const Shape dims = step.shape(step.node().output(0));
  result.nature.is_whole = start.nature.is_whole && step.in(2).nature.is_whole;
  result.nature.is_position = stride.is(1);
  result.nature.grows =
      limit.bounds.high >= longest_axis && (!dims || dims->size() != 1 || !dims->front().is_explicit() ||
                                            is_unbounded(dims->front()) || start.bounds.high >= longest_axis);
  step.set(result);
}

}  // namespace onnxlint
