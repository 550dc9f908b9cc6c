// Reductions, running sums and pooling.

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

struct Reduced {
  Reals count = sizes_of(Expr());
  std::uint16_t axes = 0;  // 0 if they are unknown.
  bool lacks_axes = false;

  [[nodiscard]] Kinship kinship(Kinship::Form form, const Value* base, double divisor = 1) const {
    if (axes == 0 || !base) return {};
    return {.base = base, .divisor = static_cast<float>(divisor), .axes = axes, .form = form, .lacks_axes = lacks_axes};
  }
};

Reduced reduced_by(const RangeStep& step) {
  const Shape dims = step.shape_in(0);
  const std::optional<std::vector<std::int64_t>> listed = step.inference().list(step.node(), "axes", 1);
  if (!dims || !listed || dims->size() > 16) return {};
  if (listed->empty() && step.integer("noop_with_empty_axes") != 0) return {.count = Reals::point(1)};
  Reduced reduced{.count = Reals::point(1)};
  const std::int64_t rank = std::ssize(*dims);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (!listed->empty() && std::ranges::count(*listed, axis) + std::ranges::count(*listed, axis - rank) == 0) continue;
    reduced.count = lesser_of(reduced.count * sizes_of((*dims)[axis]), Reals::point(longest_axis));
    reduced.axes |= 1U << axis;
  }
  // Broadcasting puts leading axes back by itself.
  const bool are_leading = (reduced.axes & (reduced.axes + 1U)) == 0;
  reduced.lacks_axes = step.integer("keepdims", 1) == 0 && !are_leading;
  return reduced;
}

Kinship kinship_of_sum(const RangeStep& step, const Reduced& reduced, double divisor) {
  using enum Kinship::Form;
  const ValueRange& x = step.in(0);
  if (!is_float(step.type())) return {};
  if (x.kinship.form == square) return reduced.kinship(sum_of_squares, x.kinship.base, divisor);
  if (x.kinship.form == magnitude) return reduced.kinship(norm, x.kinship.base, divisor * divisor);
  return x.bounds.low >= 0 ? reduced.kinship(norm, step.node().input(0), divisor * divisor) : Kinship();
}

// What is left of the largest or least of nothing, or of nothing but NaN, is up to the runtime.
ValueRange extreme_of(const RangeStep& step, bool may_be_empty, bool is_largest) {
  ValueRange result = part_of(step.in(0), step.node().output(0));
  result.nature.is_derived = true;
  result.nature.is_signed = false;
  const double start = is_largest ? -infinity : infinity;
  if (may_be_empty || result.bounds.has_nan) result.bounds = hull(result.bounds, Reals::point(start));
  // Some start from the end of the finite numbers.
  if (result.bounds.is(start)) result.bounds = Reals::everything();
  return result;
}

}  // namespace

void ranges::reduce_sum(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const Reduced reduced = reduced_by(step);
  const bool is_mean = step.node().is("ReduceMean");
  ValueRange result = (is_mean ? mean_of : total_of)(x, reduced.count, step.type());
  if (!is_mean || reduced.count.is_point())
    result.kinship = kinship_of_sum(step, reduced, is_mean ? reduced.count.low : 1);
  if (!is_mean && x.kinship.form == Kinship::Form::peaks_at_one && x.kinship.axes == reduced.axes &&
      reduced.count.low > 0) {
    result.bounds.low = std::max(result.bounds.low, 1 - epsilon_of(step.type()));
  }
  step.set(result);
}

void ranges::reduce_norm(RangeStep& step) {
  using enum Kinship::Form;
  const Reduced reduced = reduced_by(step);
  const bool is_plain = step.node().is("ReduceL1");
  ValueRange terms = through(step.in(0), is_plain ? magnitudes : squares);
  terms.typical = is_plain ? step.in(0).typical : product_of(step.in(0), step.in(0)).typical;
  terms.bounds = stored_as(terms.bounds, step.type());
  ValueRange result = total_of(terms, reduced.count, step.type());
  if (step.node().is("ReduceL2")) {
    result.bounds = stored_as(result.bounds, step.type());
    const bool may_be_wider = result.bounds.has_infinity();
    result = through(result, [](const Reals& x) { return powers(x, Reals::point(0.5)); });
    if (may_be_wider) result.bounds.low = 0;
  }
  if (is_float(step.type())) {
    result.kinship = reduced.kinship(step.node().is("ReduceSumSquare") ? sum_of_squares : norm, step.node().input(0));
    result.kinship.is_root = !is_plain;
  }
  step.set(result);
}

void ranges::reduce_extreme(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const Reduced reduced = reduced_by(step);
  const bool is_largest = step.node().is("ReduceMax");
  ValueRange result = extreme_of(step, reduced.count.contains(0), is_largest);
  if (is_largest && x.kinship.form == Kinship::Form::magnitude) {
    result.kinship = reduced.kinship(Kinship::Form::norm, x.kinship.base);
  } else if (is_largest) {
    result.kinship = reduced.kinship(Kinship::Form::maximum, step.node().input(0));
  }
  step.set(result);
}

void ranges::reduce_log_sum_exp(RangeStep& step) {
  const Reduced reduced = reduced_by(step);
  const Reals excess{reduced.count.contains(0) ? -infinity : 0, std::log(std::max(reduced.count.high, 1.0)) + 0.01};
  ValueRange result =
      through(step.in(0), [&](const Reals& x) { return x.has_infinity() ? Reals::everything() : x + excess; });
  result.bounds = loosened(result.bounds, 4 * epsilon_of(step.type()));
  result.reach = {};
  result.kinship = reduced.kinship(Kinship::Form::ceiling, step.node().input(0));
  step.set(result);
}

void ranges::accumulate(RangeStep& step) {
  const ValueRange& x = step.in(0);
  const Reals length = step.in(1).is_number() && step.in(1).bounds.magnitude() < 64
                           ? step.length(0, static_cast<std::int64_t>(step.in(1).bounds.low))
                           : sizes_of(Expr());
  ValueRange result =
      total_of(x, {step.integer("exclusive") != 0 ? 0.0 : 1.0, std::max(length.high, 1.0)}, step.type());
  result.reach = length.is_point() ? total_of(x, length, step.type()).reach : Reached();
  result.reach.is_even = false;
  result.nature.is_position = x.nature.is_whole && (x.reach ? x.reach.span : x.bounds).magnitude() == 1;
  result.nature.grows = !length.is_point() && !x.nature.is_probability;
  step.set(result);
}

void ranges::average_window(RangeStep& step) {
  const bool is_global = step.node().is("GlobalAveragePool");
  // A window may lie in the padding, in part or in full.
  const bool is_padded = !is_global && (step.node().attribute("pads") || step.string("auto_pad").starts_with("SAME") ||
                                        step.integer("ceil_mode") != 0);
  const ValueRange terms = is_padded ? either_of(step.in(0), ValueRange::number(0)) : step.in(0);
  step.set(mean_of(terms, {1, longest_axis}, step.type()));
}

void ranges::largest_in_window(RangeStep& step) {
  ValueRange result = extreme_of(step, false, true);
  result.nature = step.in(0).nature;
  step.set(result);
}

}  // namespace onnxlint
