#pragma once
// Text in UTF-8, character by character. It may be invalid, since a model's text can hold any bytes.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace onnxlint {

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_ascii_letter(char byte) { return is_ascii_upper(byte) || (byte >= 'a' && byte <= 'z'); }
constexpr bool is_ascii_alnum(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }
bool is_printable_ascii(std::string_view text);
/// A letter, a digit, `_`, or part of a character beyond ASCII.
bool fits_identifier(char byte);

/// The bytes at the start of `text` that `fits` accepts.
std::string_view leading_run(std::string_view text, const auto& fits) {
  return {text.begin(), std::ranges::find_if_not(text, fits)};
}

bool is_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);

/// Takes a byte off the front, and all that continue it. Such strings sort as their code points do.
std::string_view take_character(std::string_view& text);
/// At most `most` bytes, cut between characters.
std::string_view head_of(std::string_view text, std::size_t most);
std::string_view tail_of(std::string_view text, std::size_t most);

/// How a character changes the display of a text without showing itself.
enum class Hidden : std::uint8_t {
  no,
  line_break,
  control,
  direction,  ///< An override, an embedding or an isolate.
  shaping,    ///< A joiner or a direction mark, which some scripts need.
  invisible,
};

struct Character {
  std::optional<char32_t> code;  ///< Absent for a byte that is not UTF-8.
  std::string_view bytes;
  Hidden hidden = Hidden::no;
};

/// Takes a valid character off the front, or else one byte.
Character decode_character(std::string_view& text);

}  // namespace onnxlint
