#include "cli/option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "linter/model/wording.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

template <class Number>
Number parse_number(std::string_view text, std::string_view expected, Number least) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || !std::isfinite(number) || number < least) {
    throw UserError(fmt::format("expected {}, not {}", expected, quote(text)));
  }
  return number;
}

}  // namespace

std::vector<std::string> split_commas(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  std::vector<std::string> items;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(','));
    if (const std::size_t first = item.find_first_not_of(spaces); first != std::string_view::npos) {
      items.emplace_back(item.substr(first, item.find_last_not_of(spaces) + 1 - first));
    }
    text.remove_prefix(std::min(item.size() + 1, text.size()));
  }
  return items;
}

std::size_t index_among(std::span<const std::string_view> names, std::string_view name, std::string_view kind) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknown_name(kind, name, names);
  return static_cast<std::size_t>(found - names.begin());
}

double parse_seconds(std::string_view text) {
  return parse_number(text, "a number of seconds, or 0 for no limit", 0.0);
}

std::uint64_t parse_mebibytes(std::string_view text) {
  return parse_number(text, "a whole number of MiB, or 0 for no limit", std::uint64_t{0});
}

unsigned parse_jobs(std::string_view text) { return parse_number(text, "a whole number from 1 up", 1U); }

std::string parse_file_name(std::string_view name) {
  if (name.empty()) throw UserError("the name is empty");
  return std::string(name);
}

}  // namespace onnxlint::cli
