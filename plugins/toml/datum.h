#pragma once

// Numbers, text and lists of them, as conditions see a name, an attribute, a shape or a constant.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/shapes/facts.h"

namespace onnxlint::plugins::custom {

struct Datum {
  /// `opaque` is there, but cannot be compared: a subgraph, or a large tensor.
  enum class Kind : std::uint8_t { unknown, absent, opaque, number, text, dynamic, list };

  Kind kind = Kind::unknown;
  bool is_single = false;  ///< A 32-bit float, to which `1e-5` must be rounded before it can be equal.
  long double number = 0;  ///< Wide enough for any 64-bit integer.
  std::string text;        ///< Or the expression of a dynamic size.
  std::vector<Datum> items;
};

Datum datum_of(std::int64_t integer);
Datum datum_of(std::string_view text);
Datum datum_of(const Expr& size);
/// Absent if it is null.
Datum datum_of(const Attribute* attribute, const Model& model);

Datum rank_of(const Facts& facts);
Datum shape_of(const Facts& facts);
/// The number of elements.
Datum size_of(const Facts& facts);
Datum elements_of(const Facts& facts, const Model& model);

/// `3`, `nearest`, `[batch,3]`; `?` if it is unknown or absent.
std::string in_words(const Datum& datum);

/// The whole of `text` as a position in a list, which counts from the end if it is negative.
std::optional<std::int64_t> parse_position(std::string_view text);

/// Null if the list is too short.
template <class List>
auto item_at(const List& list, std::int64_t position) {
  if (position < 0) position += std::ssize(list);
  return position >= 0 && position < std::ssize(list) ? &list[static_cast<std::size_t>(position)] : nullptr;
}

}  // namespace onnxlint::plugins::custom
