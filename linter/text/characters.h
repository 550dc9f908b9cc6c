#pragma once
// Text in UTF-8, character by character. It may be invalid, since a model's text can hold any bytes.

#include <cstdint>
#include <optional>
#include <string_view>

namespace onnxlint {

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool is_printable_ascii(std::string_view text);
/// A letter, a digit, `_`, or part of a character beyond ASCII.
bool fits_identifier(char byte);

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
