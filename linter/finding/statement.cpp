#include "linter/finding/statement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "linter/model/exporter_names.h"
#include "linter/text/characters.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

constexpr std::string_view punctuation = " ,:;()";

// These come and go with the number of things that a sentence is about, or with whether a node has a name.
constexpr auto filler =
    std::to_array<std::string_view>({"a", "an", "and", "are", "has", "have", "is", "it", "its", "node", "nodes", "that",
                                     "the", "their", "them", "they", "writes"});
// A number after one of these says which, and not how many.
constexpr auto labels =
    std::to_array<std::string_view>({"at", "axes", "axis", "be", "dimension", "field", "index", "input", "is", "opset",
                                     "opsets", "output", "position", "rank", "size", "version"});
constexpr auto byte_units = std::to_array<std::string_view>({"byte", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});

// The length of the name, quoted text, word or punctuation mark that `text` starts with.
std::size_t token_length(std::string_view text) {
  if (punctuation.find(text.front()) != std::string_view::npos) return 1;
  std::size_t end = 0;
  if (const char mark = text.front(); mark == '`' || mark == '"') {
    for (end = 1; end < text.size() && text[end] != mark; ++end) end += mark == '"' && text[end] == '\\' ? 1U : 0U;
    return std::min(end + 1, text.size());
  }
  for (bool in_shape = false; end < text.size(); ++end) {
    if (!in_shape && (text[end] == '`' || punctuation.find(text[end]) != std::string_view::npos)) break;
    in_shape = text[end] == '[' || (in_shape && text[end] != ']');
  }
  return end;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::size_t length = token_length(text);
    if (text.front() != ' ') tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

// The same for "copy" and "copies", and for "reach" and "reaches".
std::string stem_of(std::string_view word) {
  if (word.ends_with("ies")) return std::string(word.substr(0, word.size() - 3)) + 'y';
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word.ends_with('e')) word.remove_suffix(1);
  return std::string(word);
}

// `quote` cuts a long name in the middle, at a place that moves with its counters.
std::string name_stem(std::string_view name) {
  constexpr std::size_t long_name = 150;
  constexpr std::size_t kept_of_long_name = 48;
  return without_counters(name).substr(0, name.size() > long_name ? kept_of_long_name : name.size());
}

// `int64[unk__,3]` for `int64[unk__12,3]`, and `Add_` for `Add_7`.
std::string figure_stem(std::string_view figure) {
  std::string stem;
  bool in_shape = false;
  for (const char byte : figure) {
    in_shape = in_shape || byte == '[';
    const bool ends_name = !stem.empty() && (stem.back() == '_' || (in_shape && is_ascii_letter(stem.back())));
    if (!ends_name || !is_ascii_digit(byte)) stem += byte;
  }
  return stem;
}

}  // namespace

Statement::Statement(std::string_view text) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  const auto token_at = [&](std::size_t index) { return index < tokens.size() ? tokens[index] : std::string_view(); };
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    const std::string_view before = index > 0 ? tokens[index - 1] : "";
    const std::string_view after = token_at(index + 1);
    const auto unit = std::ranges::find(byte_units, after == "bytes" ? "byte" : after);
    std::optional<double> number = number_in<double>(token);
    if (number && !std::isfinite(*number)) number.reset();
    if (number && unit != byte_units.end()) {
      figures_.push_back({.unit = "bytes", .amount = *number * std::pow(1024, unit - byte_units.begin())});
      ++index;
    } else if (number && before == "and" && after == "more") {
      unlisted_names_ += *number;
      ++index;
    } else if (number) {
      add_number(token, *number, before, after);
    } else if (token.starts_with('`')) {
      names_.insert(name_stem(token.substr(1, token.size() - 2)));
    } else if (token.starts_with('"')) {
      figures_.push_back({.text = std::string(token)});
    } else if (token.find_first_of("[0123456789") != std::string_view::npos) {
      figures_.push_back({.text = figure_stem(token)});
    } else if (punctuation.find(token) == std::string_view::npos && std::ranges::count(filler, token) == 0) {
      words_.insert(stem_of(token));
    }
  }
}

void Statement::add_number(std::string_view text, double value, std::string_view before, std::string_view after) {
  if (before == "byte" || text.find_first_of(".e") != std::string_view::npos) return;
  if (value >= 0 && !after.empty() && is_ascii_letter(after.front()) && std::ranges::count(labels, before) == 0) {
    figures_.push_back({.unit = stem_of(after), .amount = value});
  } else {
    figures_.push_back({.text = std::string(text)});
  }
}

// In order, so that the sides of a mismatch cannot trade places.
bool Statement::has_figures_within(const Statement& earlier) const {
  auto next = figures_.begin();
  for (const Figure& recorded : earlier.figures_) {
    if (next == figures_.end()) break;
    if (next->text == recorded.text && next->unit == recorded.unit && next->amount <= recorded.amount) ++next;
  }
  return next == figures_.end();
}

bool Statement::has_names_within(const Statement& earlier, const Location& own) const {
  const auto count = [](const Statement& of) { return static_cast<double>(of.names_.size()) + of.unlisted_names_; };
  if (count(*this) > count(earlier)) return false;
  std::vector<std::string> others;
  std::ranges::set_difference(names_, earlier.names_, std::back_inserter(others));
  std::erase_if(others, [&](const std::string& name) {
    return name == name_stem(own.value) || name == name_stem(own.node) ||
           (!own.op_type.empty() && name.ends_with(name_stem(own.op_type)));
  });
  return static_cast<double>(others.size()) <= earlier.unlisted_names_;
}

bool Statement::is_within(const Statement& earlier, const Location& own) const {
  return has_figures_within(earlier) && std::ranges::includes(earlier.words_, words_) && has_names_within(earlier, own);
}

}  // namespace onnxlint
