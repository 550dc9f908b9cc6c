#include "linter/text/characters.h"

#include <catch2/catch_test_macros.hpp>

#include "linter/text/encoding.h"

namespace onnxlint {

TEST_CASE("text is cut and counted between characters") {
  CHECK(head_of("a图b", 3) == "a");
  CHECK(head_of("a图b", 4) == "a图");
  CHECK(tail_of("a图b", 3) == "b");
  CHECK(tail_of("a图b", 9) == "a图b");
  CHECK(count_characters("aé图😀") == 4);
}

TEST_CASE("a byte that is not printable ASCII is found wherever it stands") {
  std::size_t wrong = 0;
  for (std::size_t length = 1; length <= 20; ++length) {
    for (std::size_t at = 0; at < length; ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string text(length, at % 2 == 0 ? ' ' : '~');
        text[at] = static_cast<char>(byte);
        if (is_printable_ascii(text) != (byte >= ' ' && byte <= '~')) ++wrong;
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a hidden character is told by its Unicode properties") {
  const auto kind_of = [](std::string_view text) { return decode_character(text).hidden; };
  CHECK(kind_of("\u2028") == Hidden::line_break);
  CHECK(kind_of("\xc2\x85") == Hidden::control);
  CHECK(kind_of(std::string{'\xe2', '\x81', '\xa6'}) == Hidden::direction);
  CHECK(kind_of("\u061c") == Hidden::shaping);
  CHECK(kind_of("\u200c") == Hidden::shaping);
  CHECK(kind_of("\u200b") == Hidden::invisible);
  CHECK(kind_of("é") == Hidden::no);
  CHECK(kind_of("\x85") == Hidden::no);
}

TEST_CASE("a sample of UTF-8 may stop inside a character") {
  CHECK(count_utf8_sequences("aé图") == 2);
  CHECK(count_utf8_sequences("é\xe5\x9b") == 2);
  CHECK_FALSE(count_utf8_sequences("\xe5\x9b-"));
  CHECK_FALSE(is_utf8("é\xe5\x9b"));
}

TEST_CASE("UTF-16 is read in either byte order, and may stop inside a pair") {
  using namespace std::string_view_literals;
  CHECK(decode_text("\xff\xfez\0\x3d\xd8\0\xde\r\0\n\0"sv) == "z😀\n");
  CHECK(decode_text("\xfe\xff\0z\xd8\x3d\xde\0"sv) == "z😀");
  CHECK(decode_text("\xfe\xff\0z\xd8\x3d"sv) == "z");
}

TEST_CASE("Base64 is read in either alphabet, over line ends, and as far as it goes") {
  CHECK(decode_base64("f0VM\r\nRg") == "\177ELF");
  CHECK(decode_base64("+/-_") == "\xfb\xff\xbf");
  CHECK(decode_base64("f0VMR") == "\177EL");
}

}  // namespace onnxlint
