// Layers whose weights are integers or packed codes.

#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

// Kernels may round the data to 8 bits, and the products to half precision.
constexpr double kernel_error = 0.02;

Reals less_zero_point(const RangeStep& step, std::size_t integers, std::size_t zero_point) {
  return step.in(integers).bounds - step.in_or(zero_point, 0).bounds;
}

// Packed bytes say little about the numbers in them, so a weight may be any level away from its zero point.
Reals packed_weights(const RangeStep& step, std::int64_t bits) {
  const Reals levels{0, std::exp2(static_cast<double>(bits)) - 1};
  const bool has_real_zero_points = step.has(3) && is_float(step.inference().of(step.node().input(3)).element);
  const Reals zero_points = has_real_zero_points ? step.in(3).bounds : levels;
  return (levels - zero_points) * step.in(2).bounds;
}

// Rounding moves an element by a share of the largest, so only the size of the data is kept.
void set_product(RangeStep& step, const Reals& weights, const Reals& count, std::size_t bias) {
  ValueRange terms = through(step.in(0), [&](const Reals& data) {
    Reals size = Reals::around_zero(data.magnitude());
    size.has_nan = data.has_nan || data.has_infinity();
    return loosened(size * weights, kernel_error);
  });
  terms.reach = {};
  const ValueRange product = total_of(terms, count, step.type());
  ValueRange result = step.has(bias) ? sum_of(product, step.in(bias)) : product;
  result.bounds = loosened(result.bounds, kernel_error);
  result.reach = {};
  result.is_constant =
      std::ranges::all_of(step.node().inputs, [&](const Value* input) { return !input || step.of(input).is_constant; });
  // Computed weights are other data, of which a blank input says nothing.
  if (!step.in(1).is_constant) result.blank = {.span = result.bounds};
  step.set(result);
}

Reals inner_size(const RangeStep& step) { return sizes_of(Expr(step.integer("K"))); }

ValueRange derived_within(const Reals& bounds) {
  ValueRange result = ValueRange::within(bounds);
  result.nature.is_derived = true;
  return result;
}

}  // namespace

void ranges::quantize_dynamically(RangeStep& step) {
  const Reals& x = step.in(0).bounds;
  step.set(derived_within({0, 255}));
  // Data that are all 0 get a scale of 1.
  const Reals scale = loosened({0, hull(x, Reals::point(0)).width() / 255}, kernel_error);
  const bool overflows = x.has_nan || x.width() > largest_finite(ElementType::float32);
  step.set(derived_within(overflows ? Reals::everything() : hull(scale, Reals::point(1))), 1);
}

void ranges::multiply_integers(RangeStep& step) {
  const Shape weights = step.shape_in(1);
  const Reals count = step.node().is("MatMulInteger")
                          ? step.length(0, -1)
                          : sizes_of(weights && !weights->empty() ? product(weights->subspan(1)) : Expr());
  // Padding adds zeros, and a kernel that saturates moves a sum towards 0.
  const Reals terms = hull(less_zero_point(step, 0, 2) * less_zero_point(step, 1, 3), Reals::point(0));
  step.set(derived_within(terms * count));
}

void ranges::multiply_dynamically(RangeStep& step) {
  set_product(step, less_zero_point(step, 1, 3) * step.in(2).bounds, step.length(0, -1), 4);
}

void ranges::multiply_to_float(RangeStep& step) {
  const Reals terms = hull(less_zero_point(step, 0, 4) * less_zero_point(step, 1, 5), Reals::point(0));
  const Reals sums = stored_as(terms * step.length(0, -1), ElementType::int32);
  const Reals product = loosened(sums * step.in(2).bounds * step.in(3).bounds, kernel_error);
  step.set(derived_within(loosened(product + step.in_or(6, 0).bounds, kernel_error)));
}

void ranges::multiply_by_blocks(RangeStep& step) {
  set_product(step, packed_weights(step, step.integer("bits", 4)), inner_size(step), 5);
}

// Each code stands for a share of its block's largest weight.
void ranges::multiply_by_codes(RangeStep& step) {
  set_product(step, Reals{-1, 1} * step.in(2).bounds, step.length(0, -1), step.node().inputs.size());
}

void ranges::gather_by_blocks(RangeStep& step) {
  const ElementType stored = step.inference().of(step.node().input(0)).element;
  if (!is_known(stored)) return;
  const std::int64_t bits = stored == ElementType::uint8 ? step.integer("bits", 4) : bits_of(stored);
  const Reals rows = is_float(stored) ? step.in(0).bounds * step.in(2).bounds : packed_weights(step, bits);
  step.set(derived_within(loosened(hull(rows, Reals::point(0)), kernel_error)));
}

}  // namespace onnxlint
