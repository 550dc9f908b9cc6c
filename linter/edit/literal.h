#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "linter/model/element_type.h"

namespace onnxlint {

/// A tensor that a fix adds.
struct Literal {
  ElementType type = ElementType::int64;
  std::vector<std::int64_t> dims;
  std::string raw_data;

  template <class T>
  static Literal list(ElementType type, std::span<const T> items) {
    return {type, {std::ssize(items)}, {reinterpret_cast<const char*>(items.data()), items.size_bytes()}};
  }
  template <class T>
  static Literal scalar(ElementType type, T item) {
    return {type, {}, list<T>(type, {&item, 1}).raw_data};
  }

  /// Adds an element, rounded to the nearest float. Throws `FixRefused` if it does not fit an integer type, or if the
  /// type is not `can_hold_numbers`.
  void push(long double number);
};

/// `bool`, the integers of a byte or more, `float`, `double`, `float16` and `bfloat16`.
bool can_hold_numbers(ElementType type);
/// The nearest number of a float type that `can_hold_numbers`. Any other type leaves it as it is.
double rounded_to(ElementType type, double number);

}  // namespace onnxlint
