#include "linter/diff/magnitude.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace onnxlint {
namespace {

// A few roundings of a `float`, as when an exporter folds a normalization in another order.
constexpr double float_noise = 1e-6;
// Converters to float16 lift smaller values to this.
constexpr double least_float16 = 1e-7;
constexpr int float_digits = 24;
constexpr int float16_digits = 11;
constexpr int bfloat16_digits = 8;

// Axes of size 1 leave the order of the values as it is.
std::vector<std::int64_t> long_axes(std::vector<std::int64_t> dims) {
  std::erase(dims, 1);
  return dims;
}

// The binary digits of a type's values. The types of one byte count only with a scale.
int digits_of(ElementType type) {
  if (type == ElementType::float16) return float16_digits;
  return type == ElementType::bfloat16 ? bfloat16_digits : float_digits;
}

// A `float` that has been through a narrower type shows it. A tensor of ones shows nothing.
int digits_in_use(const WeightDigest& weight) {
  if (weight.element != ElementType::float32 || weight.min == weight.max) return digits_of(weight.element);
  const int digits = float_digits - std::countr_zero(weight.sketch->float_bits);
  if (digits > float16_digits) return float_digits;
  return digits > bfloat16_digits ? float16_digits : bfloat16_digits;
}

// How far rounding can have moved the values. Between tensors of one precision, it has not taken place.
double rounding_bound(const WeightDigest& before, const WeightDigest& after) {
  const double norm = std::sqrt(before.sketch->squares);
  const int was = digits_in_use(before);
  const int is = digits_in_use(after);
  if (was == is) return float_noise * norm;
  return std::ldexp(norm, -std::min(was, is)) + (least_float16 * std::sqrt(static_cast<double>(after.sketch->count)));
}

// The same scales mean that the integers themselves have changed.
double quantization_bound(const Sketch& before, const Sketch& after) {
  return before.step == after.step ? 0 : (before.step + after.step) / 2 * std::sqrt(static_cast<double>(after.count));
}

bool has_same_values(const WeightDigest& before, const WeightDigest& after) {
  constexpr double tolerance = 1e-6;
  const double squares = before.sketch->squares;
  return before.element == after.element && before.min == after.min && before.max == after.max &&
         std::abs(before.mean - after.mean) <= tolerance * (before.max - before.min) &&
         std::abs(squares - after.sketch->squares) <= 1e-12 * squares;
}

}  // namespace

std::string_view in_words(Magnitude::Cause cause) {
  static constexpr auto names = std::to_array<std::string_view>({"other", "rounding", "quantization", "rearranged"});
  return names.at(static_cast<std::size_t>(cause));
}

std::optional<Magnitude> magnitude_of(const WeightDigest& before, const WeightDigest& after) {
  using enum Magnitude::Cause;
  if (!before.sketch || !after.sketch) return std::nullopt;
  const Sketch& was = *before.sketch;
  const Sketch& is = *after.sketch;
  if (was.count != is.count || was.not_finite != is.not_finite) return std::nullopt;
  const bool is_real = is_float(after.element) || is.step > 0;
  if ((is_float(before.element) || was.step > 0) != is_real) return std::nullopt;

  double squares = 0;
  for (std::size_t at = 0; at < is.sums.size(); ++at) squares += std::pow(was.sums[at] - is.sums[at], 2);
  const double distance = std::sqrt(squares);
  const double norm = std::sqrt(was.squares > 0 ? was.squares : is.squares);
  const double relative = distance == 0 ? 0 : distance / norm;
  if (!std::isfinite(relative) || !std::isfinite(norm)) return std::nullopt;

  // A small change in a large tensor leaves its statistics alone too.
  constexpr double least_shuffle = 0.01;
  if (relative > least_shuffle && has_same_values(before, after)) return Magnitude{rearranged};
  if (long_axes(before.dims) != long_axes(after.dims)) return std::nullopt;
  // Infinities or NaNs have moved, or integers that a double cannot tell apart.
  if (distance == 0 && before.element == after.element && before.hash != after.hash && (!is_real || is.not_finite > 0))
    return std::nullopt;
  if (distance == 0 || (is_real && distance <= rounding_bound(before, after))) return Magnitude{rounding, relative};
  return Magnitude{distance <= quantization_bound(was, is) ? quantization : other, relative};
}

}  // namespace onnxlint
