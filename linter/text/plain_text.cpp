#include "linter/text/plain_text.h"

#include <algorithm>

namespace onnxlint {

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.emplace_back(text.begin(),
                       std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; }));
    text.remove_prefix(lines.back().size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\f";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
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
