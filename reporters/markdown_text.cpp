#include "reporters/markdown_text.h"

#include <algorithm>
#include <cctype>

#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/spelling.h"

namespace onnxlint::reporters {
namespace {

constexpr auto npos = std::string_view::npos;

void append_code(std::string& out, std::string_view text, bool in_cell) {
  if (text.empty()) text = " ";  // Markdown has no empty span.
  std::size_t longest_run = 0;
  std::size_t run = 0;
  std::string content;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
    if (in_cell && byte == '|') content += '\\';
    content += byte;
  }
  // A parser takes one space off each end.
  const bool loses_spaces = text.starts_with(' ') && text.ends_with(' ') && text.find_first_not_of(' ') != npos;
  const std::string_view padding = loses_spaces || longest_run > 0 ? " " : "";
  const std::string fence(longest_run + 1, '`');
  if (out.ends_with('`')) out += ' ';  // Two fences would read as one.
  out.append(fence).append(padding).append(content).append(padding).append(fence);
}

bool comes_alive(std::string_view word) {
  if (word.find_first_of("`@#$~&") != npos) return true;
  for (std::size_t at = 0; at + 1 < word.size(); ++at) {
    const auto next = static_cast<unsigned char>(word[at + 1]);
    if (word[at] == ':' || ((word[at] == '!' || word[at] == '%') && std::isalnum(next) != 0)) return true;
  }
  return contains(lower_case(word), "www.");
}

void append_text(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(text.find_first_of(" |"), 1));
    text.remove_prefix(word.size());
    if (comes_alive(word)) {
      append_code(out, word, /*in_cell=*/false);
      continue;
    }
    for (const char byte : word) {
      if (std::string_view("\\*_[]<>|{}").find(byte) != npos) out += '\\';
      out += byte;
    }
  }
}

}  // namespace

std::string markdown_code(std::string_view text, bool in_cell) {
  std::string out;
  append_code(out, printable(text), in_cell);
  return out;
}

std::string markdown_prose(std::string_view text, bool in_cell) {
  const std::string safe = printable(text);
  std::string out;
  for (const auto& [piece, is_code] : split_at_backticks(safe)) {
    is_code ? append_code(out, piece, in_cell) : append_text(out, piece);
  }
  return out;
}

}  // namespace onnxlint::reporters
