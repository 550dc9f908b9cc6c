#include "linter/text/printable.h"

#include <fmt/format.h>
#include "linter/text/characters.h"

namespace onnxlint {
namespace {

std::string escape(char32_t code) {
  const auto number = static_cast<unsigned>(code);
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  if (code < 0x80) return fmt::format("\\x{:02x}", number);
  return code <= 0xFFFF ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

}  // namespace

bool is_plainly_printable(std::string_view text) {
  return is_printable_ascii(text) && text.find('#') == std::string_view::npos;
}

std::string printable(std::string_view text) {
  if (is_plainly_printable(text)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes, hidden] = decode_character(text);
    const bool breaks_xml = code == U'\uFFFE' || code == U'\uFFFF';
    const bool opens_command = code == U'[' && (result.ends_with("##") || result.ends_with("##vso"));
    if (!code) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    } else {
      result += hidden != Hidden::no || breaks_xml || opens_command ? escape(*code) : bytes;
    }
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t most) {
  constexpr std::string_view ellipsis = "...";
  if (text.size() <= most) return std::string(text);
  return std::string(head_of(text, most - ellipsis.size())).append(ellipsis);
}

}  // namespace onnxlint
