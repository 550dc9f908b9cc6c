#include "linter/text/printable.h"

#include <catch2/catch_test_macros.hpp>

namespace onnxlint {

TEST_CASE("ordinary text in any script is left alone") {
  CHECK(printable("/head/Gemm_output_0 #1 [N,3]") == "/head/Gemm_output_0 #1 [N,3]");
  CHECK(printable("größe_图像_😀") == "größe_图像_😀");
}

TEST_CASE("text cannot steer a terminal or a CI runner") {
  CHECK(printable("a\n::error::b\r\t") == "a\\n::error::b\\r\\t");
  CHECK(printable("\x1b[31m") == "\\x1b[31m");
  CHECK(printable(std::string_view("a\0b", 3)) == "a\\x00b");
  CHECK(printable("x###[error]") == "x###\\x5berror]");
  CHECK(printable("\xc2\x9b") == "\\u009b");
  CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
}

TEST_CASE("what Unicode calls ignorable is shown, but not a format character that shows itself") {
  CHECK(printable("\u061c\u200d\u2065\u206a\ufeff") == R"(\u061c\u200d\u2065\u206a\ufeff)");
  CHECK(printable("\U000e000a\U000e0041\uffff") == R"(\U000e000a\U000e0041\uffff)");
  CHECK(printable("\u00ad\u0600\u2764\ufe0f") == "\u00ad\u0600\u2764\ufe0f");
}

TEST_CASE("invalid UTF-8 is shown byte by byte") {
  CHECK(printable("\xff") == "\\xff");
  CHECK(printable("\xe2\x82") == "\\xe2\\x82");
  CHECK(printable("\xc0\xaf") == "\\xc0\\xaf");
  CHECK(printable("\xed\xa0\x80") == "\\xed\\xa0\\x80");
}

TEST_CASE("printable text stays as it is") {
  const std::string once = printable("##[\xff\n");
  CHECK(printable(once) == once);
}

}  // namespace onnxlint
