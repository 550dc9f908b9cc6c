#include "linter/origin/python_text.h"

#include <algorithm>
#include <iterator>
#include "linter/text/characters.h"

namespace onnxlint {
namespace {

constexpr std::string_view blanks = " \t\f";
// These keep the cost of one finding from growing with the file.
constexpr std::uint32_t longest_function = 2000;
constexpr std::uint32_t longest_signature = 200;

std::size_t indentation(std::string_view line) { return std::min(line.size(), line.find_first_not_of(blanks)); }

// What a line defines with `def` or `class`, if anything.
std::string_view defined_name(std::string_view code) {
  for (const std::string_view keyword : {"def ", "async def ", "class "}) {
    if (code.starts_with(keyword)) return leading_run(trimmed(code.substr(keyword.size())), fits_identifier);
  }
  return {};
}

}  // namespace

// For Python, LF, CRLF and CR each end a line.
PythonText::PythonText(std::string_view text)
    : text_(replaced(text, {{"\r\n", "\n"}, {"\r", "\n"}})), lines_(lines_of(text_)) {
  for (std::uint32_t line = 1; line <= lines_.size(); ++line) {
    if (!code(line).empty()) by_code_.emplace_back(code(line), line);
  }
  std::ranges::sort(by_code_);
}

TextPlace PythonText::start(std::uint32_t line) const {
  return {line, static_cast<std::uint32_t>(indentation(whole(line))) + 1};
}

std::optional<std::uint32_t> PythonText::nearest(std::string_view code, std::uint32_t line) const {
  const auto next = std::ranges::lower_bound(by_code_, std::pair(code, line));
  std::optional<std::uint32_t> found;
  if (next != by_code_.end() && next->first == code) found = next->second;
  if (next != by_code_.begin() && std::prev(next)->first == code) {
    const std::uint32_t earlier = std::prev(next)->second;
    if (!found || line - earlier < *found - line) found = earlier;
  }
  return found;
}

std::optional<std::uint32_t> PythonText::definition_around(std::uint32_t line, std::string_view function) const {
  if (code(line).empty()) return std::nullopt;
  std::size_t depth = indentation(whole(line));
  for (std::uint32_t above = line; above > 0 && line - above < longest_function; --above) {
    const std::string_view name = defined_name(code(above));
    if (name.empty() || (above != line && indentation(whole(above)) >= depth)) continue;
    if (name == function) return above;
    depth = indentation(whole(above));
  }
  return std::nullopt;
}

std::optional<TextPlace> PythonText::parameter(std::uint32_t definition, std::string_view name) const {
  int depth = 0;
  bool name_is_next = false;
  for (std::uint32_t line = definition; line - definition < longest_signature; ++line) {
    const std::string_view text = whole(line);
    for (std::size_t at = 0; at < text.size() && text[at] != '#'; ++at) {
      const char byte = text[at];
      if (byte == ' ' || byte == '\t' || byte == '*') continue;
      if (name_is_next && !name.empty() && leading_run(text.substr(at), fits_identifier) == name) {
        return TextPlace{line, static_cast<std::uint32_t>(count_characters(text.substr(0, at))) + 1};
      }
      if (byte == '(' || byte == '[' || byte == '{') ++depth;
      if ((byte == ')' || byte == ']' || byte == '}') && --depth == 0) return std::nullopt;
      if (byte == '"' || byte == '\'') at = std::min(text.size(), text.find(byte, at + 1));
      name_is_next = depth == 1 && (byte == '(' || byte == ',');
    }
  }
  return std::nullopt;
}

}  // namespace onnxlint
