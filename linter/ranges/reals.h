#pragma once

// Arithmetic on sets of numbers, in double precision.

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "linter/model/element_type.h"

namespace onnxlint {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest_half = 65504;
/// Where rounding to float16 gives infinity, and where it gives zero.
constexpr double least_half_overflow = 65520;
constexpr double greatest_half_underflow = 0x1p-25;

/// The numbers from `low` to `high`, which may be infinite, and perhaps NaN. By default there is none.
struct Reals {
  double low = infinity;
  double high = -infinity;
  bool has_nan = false;

  static Reals point(double number) { return std::isnan(number) ? Reals{.has_nan = true} : Reals{number, number}; }
  static Reals around_zero(double radius) { return {-radius, radius}; }
  static Reals everything() { return {-infinity, infinity, true}; }

  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] bool is_point() const { return low == high && !has_nan; }
  [[nodiscard]] bool is(double number) const { return is_point() && low == number; }
  [[nodiscard]] bool contains(double number) const { return low <= number && number <= high; }
  [[nodiscard]] bool has_infinity() const { return contains(infinity) || contains(-infinity); }
  [[nodiscard]] double width() const { return low < high ? high - low : 0; }
  /// The end that is further from 0.
  [[nodiscard]] double extreme() const { return is_empty() ? 0 : (-low > high ? low : high); }
  [[nodiscard]] double magnitude() const { return std::abs(extreme()); }

  bool operator==(const Reals&) const = default;
};

/// "0 to 255", "1".
std::string in_words(const Reals& reals);

Reals hull(const Reals& a, const Reals& b);
Reals intersection(const Reals& a, const Reals& b);

Reals operator-(const Reals& a);
Reals operator+(const Reals& a, const Reals& b);
Reals operator-(const Reals& a, const Reals& b);
Reals operator*(const Reals& a, const Reals& b);
Reals operator/(const Reals& a, const Reals& b);
Reals magnitudes(const Reals& a);
Reals squares(const Reals& a);
Reals powers(const Reals& base, const Reals& exponent);
/// Runtimes differ on whether these pass a NaN on or ignore it, so they cover both.
Reals greater_of(const Reals& a, const Reals& b);
Reals lesser_of(const Reals& a, const Reals& b);

/// Under a function that only rises or only falls on its domain, and is NaN outside.
template <class Function>
Reals image(const Reals& a, const Function& function, const Reals& domain = {-infinity, infinity}) {
  const Reals inside = intersection(a, domain);
  const bool has_nan = a.has_nan || a.low < domain.low || a.high > domain.high;
  if (inside.is_empty()) return {.has_nan = has_nan};
  const double first = function(inside.low);
  const double last = function(inside.high);
  if (std::isnan(first) || std::isnan(last)) return Reals::everything();
  return {std::min(first, last), std::max(first, last), has_nan};
}

/// Each end moved outward by that share of its size.
Reals loosened(const Reals& a, double share);

/// All that a type holds; everything, if it is not a real number's.
Reals values_of(ElementType type);
double largest_finite(ElementType type);
/// The distance from 1 to the next number; 0 for integers.
double epsilon_of(ElementType type);
/// Below it, a float has lost digits or is 0.
double least_normal(ElementType type);
/// What exact results become in the type: rounded outward, and infinite or wrapped where they do not fit.
Reals stored_as(const Reals& a, ElementType type);

}  // namespace onnxlint
