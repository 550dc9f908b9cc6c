#pragma once

// Work on text that belongs to no one format.

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace onnxlint {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
inline bool has_at(std::string_view text, std::uint64_t offset, std::string_view part) {
  return offset <= text.size() && text.substr(offset).starts_with(part);
}

/// Without their LF.
std::vector<std::string_view> lines_of(std::string_view text);
/// What stands between any of the `separators`, if that is not empty.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);
/// Without white space at either end.
std::string_view trimmed(std::string_view text);
/// In one pass, so that nothing is replaced twice.
std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> changes);

/// Absent unless the whole text is a number that fits.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

struct Piece {
  std::string_view text;
  bool is_code = false;
};

/// A message cut into its own words and what stands in backticks, which are dropped.
std::vector<Piece> split_at_backticks(std::string_view message);

/// "1,234,567".
std::string grouped(std::uint64_t number);

}  // namespace onnxlint
