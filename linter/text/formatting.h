#pragma once

// fmt, used so that its writers are compiled once. Its own `format_as` and `join` instantiate them in every unit.

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace onnxlint {

/// `{}` formats whatever has a function `in_words`.
template <class T>
concept Worded = requires(const T& thing) {
  { in_words(thing) } -> std::convertible_to<std::string_view>;
};

/// Each item, or what `spell` makes of it, as `{}` formats it.
template <class Items, class Spell = std::identity>
std::string separated(Items&& items, std::string_view separator, const Spell& spell = {}) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += before;
    if constexpr (std::convertible_to<decltype(std::invoke(spell, item)), std::string_view>) {
      text += std::invoke(spell, item);
    } else {
      text += fmt::format("{}", std::invoke(spell, item));
    }
    before = separator;
  }
  return text;
}

/// "[0,2,1]", or "[0,2,...]" if there are more than `most`.
template <class Items, class Spell = std::identity>
std::string abridged_list(const Items& items, std::size_t most, const Spell& spell = {}) {
  const auto shown = std::span(items).first(std::min(most, items.size()));
  return fmt::format("[{}{}]", separated(shown, ",", spell), items.size() > most ? ",..." : "");
}

}  // namespace onnxlint

template <onnxlint::Worded T>
struct fmt::formatter<T> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const T& thing, format_context& context) {
    return formatter<string_view>().format(std::string_view(in_words(thing)), context);
  }
};
