#include "linter/text/encoding.h"

#include <algorithm>
#include <array>
#include <bit>

namespace onnxlint {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 3> thresholds{0x80, 0x800, 0x10000};
  constexpr std::array<unsigned, 4> lead_bits{0, 0xC0, 0xE0, 0xF0};
  auto following = static_cast<unsigned>(std::ranges::upper_bound(thresholds, code) - thresholds.begin());
  text += static_cast<char>(lead_bits.at(following) | code >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3FU));
}

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.front() == '\xFE' ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) * 256U + static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  std::string text = has_utf16_mark(bytes) ? from_utf16(bytes) : std::string(bytes);
  // In a file whose lines end in LF, a CRLF belongs to a string of the model.
  std::size_t kept = text.find("\r\n");
  if (kept == std::string::npos || text.find('\n') < kept) return text;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at];
  }
  text.resize(kept);
  return text;
}

std::optional<std::string_view> encoding_fault(std::string_view decoded) {
  constexpr std::size_t none = std::string_view::npos;
  if (decoded.find('\0') != none) {
    return "the file has zero bytes, as in UTF-32 or in UTF-16 without a byte order mark; save it as UTF-8";
  }
  if (decoded.find('\r') != none && decoded.find('\n') == none) {
    return "the file's lines end in CR alone; save it with LF or CRLF";
  }
  return std::nullopt;
}

std::optional<std::size_t> count_utf8_sequences(std::string_view text) {
  std::size_t count = 0;
  int pending = 0;
  for (const char byte : text) {
    const int ones = std::countl_one(static_cast<unsigned char>(byte));
    if ((pending > 0) != (ones == 1) || ones > 4) return std::nullopt;
    if (ones == 1) --pending;
    if (ones > 1) {
      pending = ones - 1;
      ++count;
    }
  }
  return count;
}

bool is_plain_text(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); });
}

}  // namespace onnxlint
