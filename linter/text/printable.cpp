#include "linter/text/printable.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace onnxlint {
namespace {

struct Character {
  char32_t code;
  std::size_t length;
};

std::optional<Character> decode(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return std::nullopt;
  const std::size_t length = 2 + static_cast<std::size_t>(lead >= 0xE0) + static_cast<std::size_t>(lead >= 0xF0);
  if (text.size() < length) return std::nullopt;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80U) return std::nullopt;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest.at(length) || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  return Character{code, length};
}

bool is_hidden(char32_t code) {
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({
      {0x00, 0x1F},        // C0 controls
      {0x7F, 0x9F},        // Delete, C1 controls
      {0x061C, 0x061C},    // Arabic letter mark
      {0x200B, 0x200F},    // Zero-width characters, direction marks
      {0x2028, 0x202E},    // Line separators, direction overrides
      {0x2060, 0x2069},    // Invisible operators, direction isolates
      {0xFEFF, 0xFEFF},    // Byte order mark
      {0xFFFE, 0xFFFF},    // Not allowed in XML
      {0xE0000, 0xE007F},  // Tags
  });
  return std::ranges::any_of(ranges, [&](const auto& range) { return code >= range.first && code <= range.second; });
}

std::string escape(char32_t code) {
  const auto number = static_cast<unsigned>(code);
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  if (code < 0x80) return fmt::format("\\x{:02x}", number);
  return code <= 0xFFFF ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

}  // namespace

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~' && byte != '#'; })) {
    return std::string(text);
  }
  std::string result;
  while (!text.empty()) {
    const std::optional<Character> character = decode(text);
    if (!character) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (is_hidden(character->code) ||
               (character->code == '[' && (result.ends_with("##") || result.ends_with("##vso")))) {
      result += escape(character->code);
    } else {
      result += text.substr(0, character->length);
    }
    text.remove_prefix(character ? character->length : 1);
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t most) {
  constexpr std::string_view ellipsis = "...";
  if (text.size() <= most) return std::string(text);
  std::size_t end = most - ellipsis.size();
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return std::string(text.substr(0, end)).append(ellipsis);
}

}  // namespace onnxlint
