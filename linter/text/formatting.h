#pragma once

// fmt, used so that its writers are compiled once. Its own `format_as` and `join` instantiate them in every unit.

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>

namespace onnxlint {

/// `{}` formats whatever has a function `in_words`.
template <class T>
concept Worded = requires(const T& thing) {
  { in_words(thing) } -> std::convertible_to<std::string_view>;
};

/// Each item as `{}` formats it.
template <class Items>
std::string separated(Items&& items, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += fmt::format("{}{}", before, item);
    before = separator;
  }
  return text;
}

}  // namespace onnxlint

template <onnxlint::Worded T>
struct fmt::formatter<T> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const T& thing, format_context& context) {
    return format_to(context.out(), "{}", in_words(thing));
  }
};
