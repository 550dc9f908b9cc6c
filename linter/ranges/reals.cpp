#include "linter/ranges/reals.h"

#include <fmt/format.h>

#include <functional>
#include <optional>

namespace onnxlint {
namespace {

struct FloatFormat {
  int digits = 0;
  int least_exponent = 0;
  double largest = 0;
};

std::optional<FloatFormat> float_format(ElementType type) {
  switch (type) {
    case ElementType::float16:
      return FloatFormat{11, -14, largest_half};
    case ElementType::bfloat16:
      return FloatFormat{8, -126, 0x1.fep127};
    case ElementType::float32:
      return FloatFormat{24, -126, std::numeric_limits<float>::max()};
    case ElementType::float64:
      return FloatFormat{53, -1022, std::numeric_limits<double>::max()};
    default:
      return std::nullopt;
  }
}

double rounded_up(double number, const FloatFormat& format) {
  if (number > format.largest) return infinity;
  // A runtime that computes in a wider type does not overflow here.
  if (number < -format.largest || number == 0) return std::isinf(number) ? number : std::max(number, -format.largest);
  const int exponent = std::max(std::ilogb(number), format.least_exponent) - format.digits + 1;
  return std::ldexp(std::ceil(std::ldexp(number, -exponent)), exponent);
}

// A corner without a result, such as 0 times infinity, is left to the caller.
template <class Operation>
Reals over_corners(const Reals& a, const Reals& b, const Operation& operation) {
  Reals result{.has_nan = a.has_nan || b.has_nan};
  if (a.is_empty() || b.is_empty()) return result;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) result = hull(result, Reals::point(operation(x, y)));
  }
  return result;
}

bool is_unsigned(ElementType type) {
  using enum ElementType;
  return type == uint2 || type == uint4 || type == uint8 || type == uint16 || type == uint32 || type == uint64;
}

}  // namespace

std::string in_words(const Reals& reals) {
  if (reals.is_empty()) return "no number";
  // Adding 0 takes the sign off a negative zero.
  if (reals.low == reals.high) return fmt::format("{:g}", reals.low + 0.0);
  return fmt::format("{:g} to {:g}", reals.low + 0.0, reals.high + 0.0);
}

Reals hull(const Reals& a, const Reals& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.has_nan || b.has_nan};
}

Reals intersection(const Reals& a, const Reals& b) {
  const Reals common{std::max(a.low, b.low), std::min(a.high, b.high), a.has_nan && b.has_nan};
  return common.is_empty() ? Reals{.has_nan = common.has_nan} : common;
}

Reals operator-(const Reals& a) { return {-a.high, -a.low, a.has_nan}; }
Reals operator+(const Reals& a, const Reals& b) { return over_corners(a, b, std::plus()); }
Reals operator-(const Reals& a, const Reals& b) { return a + -b; }

Reals operator*(const Reals& a, const Reals& b) {
  const Reals product = over_corners(a, b, std::multiplies());
  const bool is_indefinite = (a.contains(0) && b.has_infinity()) || (b.contains(0) && a.has_infinity());
  return is_indefinite ? hull(product, {0, 0, true}) : product;
}

Reals operator/(const Reals& a, const Reals& b) {
  if (!b.contains(0) || a.is_empty()) return over_corners(a, b, std::divides());
  if (a.is(0) && b.low < b.high) return {0, 0, true};
  // A zero may have either sign.
  return {-infinity, infinity, a.has_nan || b.has_nan || a.contains(0) || (a.has_infinity() && b.has_infinity())};
}

Reals magnitudes(const Reals& a) {
  if (a.is_empty()) return a;
  return {a.contains(0) ? 0 : std::min(std::abs(a.low), std::abs(a.high)), a.magnitude(), a.has_nan};
}

Reals squares(const Reals& a) {
  return image(magnitudes(a), [](double x) { return x * x; });
}

Reals powers(const Reals& base, const Reals& exponent) {
  const auto raise = [](double x, double y) { return std::pow(x, y); };
  const double y = exponent.low;
  if (!exponent.is_point() || !std::isfinite(y)) {
    const bool is_plain = base.low > 0 && !base.has_nan && !exponent.has_nan;
    return is_plain ? over_corners(base, exponent, raise) : Reals::everything();
  }
  if (y == 0) return Reals::point(1);
  const auto power = [&](double x) { return raise(x, y); };
  if (y != std::floor(y)) {
    const Reals result = image(base, power, {0, infinity});
    return base.contains(-infinity) ? hull(result, Reals::point(power(infinity))) : result;
  }
  if (std::fmod(y, 2) == 0) return image(magnitudes(base), power);
  return y < 0 && base.contains(0) ? Reals{-infinity, infinity, base.has_nan} : image(base, power);
}

Reals greater_of(const Reals& a, const Reals& b) {
  Reals result = over_corners(a, b, [](double x, double y) { return std::max(x, y); });
  if (a.has_nan) result = hull(result, b);
  return b.has_nan ? hull(result, a) : result;
}

Reals lesser_of(const Reals& a, const Reals& b) { return -greater_of(-a, -b); }

Reals loosened(const Reals& a, double share) {
  if (a.is_empty()) return a;
  return {a.low * (a.low > 0 ? 1 - share : 1 + share), a.high * (a.high > 0 ? 1 + share : 1 - share), a.has_nan};
}

Reals values_of(ElementType type) {
  if (type == ElementType::boolean) return {0, 1};
  if (!is_integer(type)) return Reals::everything();
  const double count = std::ldexp(1.0, bits_of(type));
  return is_unsigned(type) ? Reals{0, count - 1} : Reals{-count / 2, (count / 2) - 1};
}

double largest_finite(ElementType type) {
  const std::optional<FloatFormat> format = float_format(type);
  return format ? format->largest : values_of(type).high;
}

double epsilon_of(ElementType type) {
  const std::optional<FloatFormat> format = float_format(type);
  return format ? std::ldexp(1.0, 1 - format->digits) : 0;
}

double least_normal(ElementType type) {
  const std::optional<FloatFormat> format = float_format(type);
  return format ? std::ldexp(1.0, format->least_exponent) : 0;
}

Reals stored_as(const Reals& a, ElementType type) {
  const std::optional<FloatFormat> format = float_format(type);
  if (!format) {
    const Reals all = values_of(type);
    const Reals whole{std::trunc(a.low), std::trunc(a.high)};
    return all.has_nan || a.has_nan || whole.low < all.low || whole.high > all.high ? all : whole;
  }
  if (a.is_empty()) return a;
  return {-rounded_up(-a.low, *format), rounded_up(a.high, *format), a.has_nan};
}

}  // namespace onnxlint
