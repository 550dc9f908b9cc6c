#include "linter/load/text/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "linter/model/wording.h"
#include "linter/text/characters.h"

namespace onnxlint {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool starts_name(char c) { return is_ascii_letter(c) || c == '_'; }
bool fits_name(char c) { return is_ascii_alnum(c) || c == '_'; }

}  // namespace

TextPlace place_after(std::string_view text, TextPlace start) {
  if (const auto lines = std::ranges::count(text, '\n')) start = {start.line + static_cast<std::uint32_t>(lines), 1};
  return {start.line, start.column + static_cast<std::uint32_t>(count_characters(text.substr(text.rfind('\n') + 1)))};
}

void Scanner::skip_space() {
  if (at_ != space_end_) space_begin_ = at_;
  while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == '#')) {
    at_ = text_[at_] == '#' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
  }
  space_end_ = at_;
}

std::size_t Scanner::next_offset() {
  skip_space();
  return at_;
}

std::size_t Scanner::taken_offset() {
  skip_space();
  return space_begin_;
}

std::string_view Scanner::take(std::string_view token) {
  at_ += token.size();
  return token;
}

bool Scanner::at_end() {
  skip_space();
  return at_ == text_.size();
}

char Scanner::peek() { return at_end() ? '\0' : text_[at_]; }

TextPlace Scanner::place() {
  skip_space();
  counted_ = place_after(text_.substr(counted_to_, at_ - counted_to_), counted_);
  counted_to_ = at_;
  return counted_;
}

bool Scanner::accept(std::string_view token) {
  skip_space();
  if (!text_.substr(at_).starts_with(token)) return false;
  at_ += token.size();
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) fail_expecting(quote(token));
}

std::string_view Scanner::identifier() {
  if (!starts_name(peek())) return {};
  return take(leading_run(text_.substr(at_), [](char c) { return fits_name(c); }));
}

std::string_view Scanner::word(std::string_view stops) {
  constexpr std::string_view punctuation = "<>()[]{},=\"#";
  skip_space();
  return take(leading_run(text_.substr(at_), [&](char c) {
    return !is_space(c) && punctuation.find(c) == std::string_view::npos && stops.find(c) == std::string_view::npos;
  }));
}

std::string Scanner::string() {
  if (peek() != '"') fail_expecting("a string in double quotes");
  std::string content;
  for (std::size_t at = at_ + 1; at < text_.size(); ++at) {
    if (text_[at] == '"') {
      at_ = at + 1;
      return content;
    }
    if (text_[at] == '\\' && at + 1 < text_.size()) ++at;
    content += text_[at];
  }
  fail("a string is never closed");
}

std::string Scanner::optional_name() { return peek() == '"' ? string() : std::string(identifier()); }

std::string Scanner::name(std::string_view what) {
  if (peek() != '"' && !starts_name(peek())) fail_expecting(what);
  return optional_name();
}

std::string_view Scanner::peek_number() {
  skip_space();
  const std::string_view rest = text_.substr(at_);
  double ignored = 0;
  const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), ignored).ptr;
  const auto length = static_cast<std::size_t>(end - rest.data());
  // `inference` is not `inf`.
  if (length < rest.size() && fits_name(rest[length])) return {};
  return rest.substr(0, length);
}

template <class T>
T Scanner::number() {
  const std::string_view digits = peek_number();
  T value{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (digits.empty() || end != digits.data() + digits.size()) {
    if (std::is_unsigned_v<T>) fail_expecting("an integer that is not negative");
    fail_expecting(std::is_integral_v<T> ? "an integer" : "a number");
  }
  // A number too small to hold is zero.
  if (error != std::errc() && std::abs(std::strtod(std::string(digits).c_str(), nullptr)) >= 1) {
    fail(fmt::format("{} does not fit in {} bits", quote(digits), 8 * sizeof(T)));
  }
  at_ += digits.size();
  return value;
}

template std::int32_t Scanner::number();
template std::int64_t Scanner::number();
template std::uint64_t Scanner::number();
template float Scanner::number();
template double Scanner::number();

void Scanner::fail(const std::string& what) { throw SyntaxError(what, place()); }

void Scanner::fail_expecting(std::string_view wanted) {
  if (at_end()) fail(fmt::format("expected {} but the file ends, as if truncated", wanted));
  const std::string_view found = Scanner(*this).word();
  fail(fmt::format("expected {} but found {}", wanted, quote(found.empty() ? text_.substr(at_, 1) : found)));
}

}  // namespace onnxlint
