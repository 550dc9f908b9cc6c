#pragma once

// Places in a document as the protocol counts them: from 0, and in UTF-16 code units.

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/place.h"

namespace onnxlint::server {

struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;

  auto operator<=>(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;

  /// A cursor just behind a word still counts as on it.
  [[nodiscard]] bool holds(Position position) const { return start <= position && position <= end; }
};

/// A file, or the text that stands in for a binary model.
struct Address {
  std::string path;  ///< Absolute, and spelled as the client spells it.
  bool is_dump = false;

  auto operator<=>(const Address&) const = default;
};

struct Spot {
  Address address;
  Range range;
};

/// Converts between positions and the bytes of a text, which must outlive it. What lies beyond an end is at that end.
class Lines {
 public:
  explicit Lines(std::string_view text);

  /// Without its line end.
  [[nodiscard]] std::string_view line(std::size_t number) const;
  [[nodiscard]] std::size_t line_start(std::size_t number) const;
  [[nodiscard]] std::size_t offset_of(Position position) const;
  [[nodiscard]] std::size_t offset_of(TextPlace place) const;
  [[nodiscard]] Position position_of(std::size_t offset) const;
  [[nodiscard]] Range range_of(std::size_t begin, std::size_t end) const {
    return {position_of(begin), position_of(end)};
  }
  /// From the first visible character at or after `offset`, to the end of its line.
  [[nodiscard]] Range rest_of_line(std::size_t offset) const;

 private:
  std::string_view text_;
  std::vector<std::size_t> starts_{0};
  // A whole model may stand on one line, so counting goes on from the last answer.
  mutable std::size_t counted_to_ = 0;
  mutable Position counted_;
};

}  // namespace onnxlint::server
