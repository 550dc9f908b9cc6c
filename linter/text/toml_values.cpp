#include "linter/text/toml_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "linter/text/encoding.h"
#include "linter/text/phrases.h"
#include "linter/text/plain_text.h"

namespace onnxlint::toml_values {
namespace {

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return fmt::format("the string {}", quote(text->get()));
  if (const auto* integer = node.as_integer()) return fmt::format("the number {}", integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("the number {:#}", real->get());
  if (const auto* truth = node.as_boolean()) return fmt::format("`{}`", truth->get());
  if (node.is_array()) return "a list";
  return node.is_table() ? "a table" : "a date or time";
}

// The parser's own words, and what people who meet them have usually done.
std::string explain(const toml::parse_error& error, std::string_view text) {
  if (const std::optional<std::string_view> fault = encoding_fault(text)) return std::string(*fault);
  std::string message(error.description());
  if (!message.empty()) message[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(message[0])));
  const std::vector<std::string_view> lines = lines_of(text);
  const std::size_t line = error.source().begin.line - 1;
  const auto said = [&](std::string_view words) { return contains(message, words); };
  const auto written = [&](std::string_view words) { return line < lines.size() && contains(lines[line], words); };
  if (said("utf-8")) return "the file is not in UTF-8; save it in that encoding";
  if (said("string") && written("\\")) return message + "; put text with backslashes in single quotes";
  if (written("\u201c") || written("\u201d") || written("\u2018") || written("\u2019")) {
    return message + "; TOML takes straight quotes, not curly ones";
  }
  if (written("\u00a0")) return message + "; the line has a no-break space";
  if (written("=") && !written("\"") && !written("'") && !said("key") && !said("table")) {
    return message + "; text needs quotes";
  }
  return message;
}

}  // namespace

void fail(const toml::source_region& where, std::string_view message) {
  throw UserError(
      fmt::format("{}:{}:{}: {}", where.path ? *where.path : "", where.begin.line, where.begin.column, message));
}

void Entry::fail_expecting(std::string_view expected) const {
  fail(node->source(), fmt::format("{}{} must be {}, not {}", is_item ? "each item of " : "", quote(name()), expected,
                                   describe(*node)));
}

void Entry::fail_unknown(std::string_view kind, std::span<const std::string_view> known, std::string_view hint) const {
  fail(key->source(), unknown_name(kind, name(), known, hint).what());
}

bool Entry::boolean() const {
  if (!node->is_boolean()) fail_expecting("`true` or `false`");
  return node->as_boolean()->get();
}

std::int64_t Entry::count() const {
  if (!node->is_integer() || node->as_integer()->get() < 0) fail_expecting("a whole number from 0 up");
  return node->as_integer()->get();
}

double Entry::amount() const {
  double number = -1;
  if (const auto* integer = node->as_integer()) number = static_cast<double>(integer->get());
  if (const auto* real = node->as_floating_point()) number = real->get();
  if (!std::isfinite(number) || number < 0) fail_expecting("a number from 0 up");
  return number;
}

double Entry::real() const {
  const std::optional<double> number = node->is_number() ? node->value<double>() : std::nullopt;
  if (!number || !std::isfinite(*number)) fail_expecting("a finite number");
  return *number;
}

const std::string& Entry::string() const {
  if (!node->is_string()) fail_expecting("a string");
  return node->as_string()->get();
}

std::vector<Entry> Entry::list(std::string_view expected) const {
  if (!node->is_array()) fail_expecting(expected);
  return mapped(*node->as_array(), [&](const toml::node& item) { return Entry{key, &item, true}; });
}

std::vector<Entry> Entry::string_or_list() const {
  if (node->is_string()) return {*this};
  std::vector<Entry> items = list("a string or a list of strings");
  if (items.empty()) fail(node->source(), fmt::format("{} is an empty list, which nothing matches", quote(name())));
  return items;
}

std::vector<Entry> Entry::table() const {
  if (!node->is_table()) fail_expecting("a table");
  std::vector<Entry> entries;
  for (const auto& [inner_key, inner_node] : *node->as_table()) entries.push_back({&inner_key, &inner_node});
  std::ranges::sort(entries,
                    [](const Entry& a, const Entry& b) { return a.key->source().begin < b.key->source().begin; });
  return entries;
}

std::vector<Entry> Entry::repeated_tables() const {
  if (node->is_table()) fail(key->source(), fmt::format("write `[[{}]]`, with double brackets", name()));
  return list("a list of tables");
}

toml::table parse_document(std::string_view text, const std::string& file) {
  try {
    return toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    toml::source_region where = error.source();
    where.path = std::make_shared<const std::string>(file);
    fail(where, explain(error, text));
  }
}

}  // namespace onnxlint::toml_values
