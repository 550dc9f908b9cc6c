#include "linter/edit/literal.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "linter/edit/edits.h"
#include "linter/load/tensor_data.h"

namespace onnxlint {
namespace {

std::uint64_t sixteen_bit_word(double number, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const std::uint64_t infinite = std::uint64_t{0x7FFF} >> fraction_bits << fraction_bits;
  const std::uint64_t sign = std::signbit(number) ? 0x8000 : 0;
  if (std::isnan(number)) return 0x7FFF;
  if (std::isinf(number)) return sign | infinite;
  const int exponent = std::max(std::ilogb(number), 1 - bias);
  // The leading bit adds one to the exponent, and so does rounding up to a power of two.
  const double word = std::ldexp(exponent + bias - 1, fraction_bits) +
                      std::nearbyint(std::ldexp(std::abs(number), fraction_bits - exponent));
  return sign | std::min(static_cast<std::uint64_t>(word), infinite);
}

std::uint64_t float_word(ElementType type, double number) {
  if (type == ElementType::float64) return std::bit_cast<std::uint64_t>(number);
  if (type == ElementType::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return sixteen_bit_word(number, type == ElementType::float16 ? 10 : 7);
}

std::uint64_t integer_word(ElementType type, long double number) {
  const bool is_signed = in_words(type).starts_with("int");
  const long double end = std::ldexp(1.0L, type == ElementType::boolean ? 1 : bits_of(type) - (is_signed ? 1 : 0));
  if (std::floor(number) != number || number >= end || number < (is_signed ? -end : 0)) {
    throw FixRefused(fmt::format("{} is no value of the type {}", static_cast<double>(number), type));
  }
  return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                    : static_cast<std::uint64_t>(number);
}

}  // namespace

bool can_hold_numbers(ElementType type) {
  return type == ElementType::boolean || (is_integer(type) && bits_of(type) >= 8) ||
         (is_float(type) && bits_of(type) >= 16);
}

double rounded_to(ElementType type, double number) {
  return is_float(type) && can_hold_numbers(type) ? real_value(float_word(type, number), type) : number;
}

void Literal::push(long double number) {
  if (!can_hold_numbers(type)) throw FixRefused(fmt::format("a tensor of {} must be given as bytes", type));
  std::uint64_t word = is_float(type) ? float_word(type, static_cast<double>(number)) : integer_word(type, number);
  for (int bits = 0; bits < bits_of(type); bits += 8, word >>= 8U) raw_data += static_cast<char>(word & 0xFFU);
}

}  // namespace onnxlint
