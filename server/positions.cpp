#include "server/positions.h"

#include <algorithm>

#include "linter/text/characters.h"

namespace onnxlint::server {
namespace {

std::uint32_t code_units(std::string_view text) {
  std::uint32_t units = 0;
  for (const unsigned char byte : text) units += byte >= 0xF0 ? 2 : (byte & 0xC0U) == 0x80 ? 0 : 1;
  return units;
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) starts_.push_back(at + 1);
  }
}

std::size_t Lines::line_start(std::size_t number) const {
  return number < starts_.size() ? starts_[number] : text_.size();
}

std::string_view Lines::line(std::size_t number) const {
  const std::string_view whole = text_.substr(line_start(number), line_start(number + 1) - line_start(number));
  return whole.substr(0, whole.find_last_not_of("\r\n") + 1);
}

std::size_t Lines::offset_of(Position position) const {
  std::string_view rest = line(position.line);
  for (std::uint32_t units = 0; units < position.character && !rest.empty();) units += code_units(take_character(rest));
  return static_cast<std::size_t>(rest.data() - text_.data());
}

std::size_t Lines::offset_of(TextPlace place) const {
  std::string_view rest = line(std::max(place.line, 1U) - 1);
  for (std::uint32_t column = 1; column < place.column && !rest.empty(); ++column) take_character(rest);
  return static_cast<std::size_t>(rest.data() - text_.data());
}

Position Lines::position_of(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const auto number = static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1);
  if (number != counted_.line) std::tie(counted_to_, counted_) = std::pair(starts_[number], Position{number, 0});
  const auto [low, high] = std::minmax(offset, counted_to_);
  const std::uint32_t units = code_units(text_.substr(low, high - low));
  counted_.character = offset < counted_to_ ? counted_.character - units : counted_.character + units;
  counted_to_ = offset;
  return counted_;
}

Range Lines::rest_of_line(std::size_t offset) const {
  const std::uint32_t number = position_of(offset).line;
  const std::size_t end = line_start(number) + line(number).size();
  return range_of(std::min(text_.find_first_not_of(" \t", offset), end), end);
}

}  // namespace onnxlint::server
