#include "npm/wasm/prelude.h"

#include <absl/strings/charconv.h>
#include <absl/strings/match.h>

#include <string_view>

namespace {

// Abseil departs from the standard twice: it reads "0x1" as hexadecimal, and it stores a number that is out of range.
template <class Number>
std::from_chars_result read_decimal(const char* first, const char* last, Number& value) {
  const char* const digits = first != last && *first == '-' ? first + 1 : first;
  if (absl::StartsWithIgnoreCase(std::string_view(digits, last), "0x")) last = digits + 1;
  Number number = 0;
  const auto [end, error] = absl::from_chars(first, last, number);
  if (error == std::errc()) value = number;
  return {end, error};
}

}  // namespace

std::from_chars_result std::from_chars(const char* first, const char* last, float& value) {
  return read_decimal(first, last, value);
}

std::from_chars_result std::from_chars(const char* first, const char* last, double& value) {
  return read_decimal(first, last, value);
}
