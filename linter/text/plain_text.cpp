#include "linter/text/plain_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace onnxlint {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  return absl::StrSplit(text, absl::ByAnyChar(separators), absl::SkipEmpty());
}

std::string_view trimmed(std::string_view text) { return absl::StripAsciiWhitespace(text); }

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
  return absl::StrReplaceAll(text, changes);
}

std::vector<Piece> split_at_backticks(std::string_view message) {
  std::vector<Piece> pieces;
  while (true) {
    const std::size_t open = message.find('`');
    std::size_t close = open == std::string_view::npos ? open : message.find('`', open + 1);
    if (close == std::string_view::npos) break;
    while (message.substr(close + 1).starts_with('`')) ++close;  // The name ends in a backtick of its own.
    pieces.push_back({message.substr(0, open)});
    pieces.push_back({message.substr(open + 1, close - open - 1), true});
    message.remove_prefix(close + 1);
  }
  pieces.push_back({message});
  return pieces;
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace onnxlint
