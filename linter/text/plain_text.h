#pragma once

// Work on text that belongs to no one format.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint {

std::vector<std::string_view> split_lines(std::string_view text);

/// As Python counts them: LF, CRLF and CR each end a line.
std::vector<std::string_view> lines_of(std::string_view text);
std::string_view trimmed(std::string_view text);

struct Piece {
  std::string_view text;
  bool is_code = false;
};

/// A message cut into its own words and what stands in backticks, which are dropped.
std::vector<Piece> split_at_backticks(std::string_view message);

/// "1,234,567".
std::string grouped(std::uint64_t number);

}  // namespace onnxlint
