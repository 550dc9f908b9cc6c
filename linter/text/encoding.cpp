#include "linter/text/encoding.h"

#include <absl/strings/escaping.h>
#include <utf8.h>
#include <algorithm>
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.front() == '\xFE' ? 0 : 1;
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) * 256U +
                                   static_cast<unsigned char>(bytes[at + 1 - high]));
  }
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
}

}  // namespace

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  std::string text = has_utf16_mark(bytes) ? from_utf16(bytes) : std::string(bytes);
  // In a file whose lines end in LF, a CRLF belongs to a string of the model.
  const std::size_t first_crlf = text.find("\r\n");
  if (first_crlf == std::string::npos || text.find('\n') < first_crlf) return text;
  return replaced(text, {{"\r\n", "\n"}});
}

std::optional<std::string_view> encoding_fault(std::string_view decoded) {
  if (decoded.find('\0') != std::string_view::npos) {
    return "the file has zero bytes, as in UTF-32 or in UTF-16 without a byte order mark; save it as UTF-8";
  }
  if (contains(decoded, "\r") && !contains(decoded, "\n")) {
    return "the file's lines end in CR alone; save it with LF or CRLF";
  }
  return std::nullopt;
}

std::optional<std::size_t> count_utf8_sequences(std::string_view text) {
  std::size_t count = 0;
  try {
    for (const auto* at = text.begin(); at != text.end();) count += utf8::next(at, text.end()) >= 0x80 ? 1 : 0;
  } catch (const utf8::not_enough_room&) {
    return count + 1;
  } catch (const utf8::exception&) {
    return std::nullopt;
  }
  return count;
}

std::string decode_base64(std::string_view digits) {
  std::string standard = replaced(digits, {{"-", "+"}, {"_", "/"}, {"\n", ""}, {"\r", ""}});
  const std::size_t size = standard.size() * 3 / 4;
  standard.resize((standard.size() + 3) / 4 * 4, 'A');
  std::string bytes;
  return absl::Base64Unescape(standard, &bytes) ? bytes.substr(0, size) : "";
}

bool is_plain_text(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); });
}

}  // namespace onnxlint
