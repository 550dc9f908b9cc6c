#include "linter/text/characters.h"

#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace onnxlint {
namespace {

bool continues_character(char byte) { return utf8::internal::is_trail(byte); }

Hidden hidden_kind(utf8proc_int32_t code) {
  const utf8proc_property_t& is = *utf8proc_get_property(code);
  if (code == '\n' || code == '\r' || is.category == UTF8PROC_CATEGORY_ZL || is.category == UTF8PROC_CATEGORY_ZP) {
    return Hidden::line_break;
  }
  if (is.category == UTF8PROC_CATEGORY_CC) return Hidden::control;
  // Unicode reserves these for more that are ignorable, but the library describes no unassigned character.
  const bool is_reserved = code == 0x2065 || (code >= 0xE0000 && code <= 0xE0FFF);
  if (is.category == UTF8PROC_CATEGORY_CN && is_reserved) return Hidden::invisible;
  // Other format characters show, as Arabic's number sign and the soft hyphen do.
  if (is.category != UTF8PROC_CATEGORY_CF || is.ignorable == 0 || is.charwidth > 0) return Hidden::no;
  const auto bidi = is.bidi_class;
  const bool is_mark = bidi == UTF8PROC_BIDI_CLASS_L || bidi == UTF8PROC_BIDI_CLASS_R || bidi == UTF8PROC_BIDI_CLASS_AL;
  if (is_mark || code == U'\u200C' || code == U'\u200D' || code == U'\u180E') return Hidden::shaping;
  return bidi == UTF8PROC_BIDI_CLASS_BN ? Hidden::invisible : Hidden::direction;
}

}  // namespace

// Every name of a model comes through here, so it takes eight bytes at a time.
bool is_printable_ascii(std::string_view text) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  if (text.size() < sizeof each_byte)
    return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
  std::uint64_t outside = 0;
  for (std::size_t at = 0; at < text.size(); at += sizeof each_byte) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + std::min(at, text.size() - sizeof word), sizeof word);
    outside |=
        word | (word - (each_byte * ' ')) | (word + each_byte);  // These set the top bit of a byte that is outside.
  }
  return (outside & (each_byte * 0x80)) == 0;
}

bool fits_identifier(char byte) { return is_ascii_alnum(byte) || byte == '_' || !is_ascii(byte); }

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string_view take_character(std::string_view& text) {
  std::size_t length = 1;
  while (length < text.size() && continues_character(text[length])) ++length;
  const std::string_view character = text.substr(0, length);
  text.remove_prefix(length);
  return character;
}

std::string_view head_of(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && continues_character(text[most])) --most;
  return text.substr(0, most);
}

std::string_view tail_of(std::string_view text, std::size_t most) {
  if (text.size() <= most) return text;
  return {std::ranges::find_if_not(text.substr(text.size() - most), continues_character), text.end()};
}

Character decode_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  const std::string_view bytes = text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
  text.remove_prefix(bytes.size());
  return length > 0 ? Character{code, bytes, hidden_kind(code)} : Character{.bytes = bytes};
}

}  // namespace onnxlint
