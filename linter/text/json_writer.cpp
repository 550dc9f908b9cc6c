#include "linter/text/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "linter/text/characters.h"

namespace onnxlint {
namespace {

// A lambda, since the search would call a function through a pointer for each byte.
constexpr auto needs_escape = [](char byte) {
  return static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == '\\';
};

std::string json_escape(char byte) {
  if (byte == '\n') return "\\n";
  return byte < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(byte)) : std::string{'\\', byte};
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  out_ += ": ";
  after_key_ = true;
  return *this;
}

void JsonWriter::string(std::string_view text) {
  separate();
  out_ += '"';
  // The library's searches take many bytes at a step, and most texts need no escape.
  constexpr auto npos = std::string_view::npos;
  if (is_printable_ascii(text) && text.find('"') == npos && text.find('\\') == npos) out_ += std::exchange(text, {});
  while (!text.empty()) {
    const std::string_view plain(text.begin(), std::ranges::find_if(text, needs_escape));
    out_ += plain;
    if (plain.size() == text.size()) break;
    out_ += json_escape(text[plain.size()]);
    text.remove_prefix(plain.size() + 1);
  }
  out_ += '"';
}

void JsonWriter::literal(std::string_view json) {
  separate();
  out_ += json;
}

void JsonWriter::optional(std::string_view name, std::string_view text) {
  if (!text.empty()) key(name).string(text);
}

std::string JsonWriter::finish() && {
  out_ += '\n';
  return std::move(out_);
}

void JsonWriter::open(char bracket, Layout layout) {
  separate();
  out_ += bracket;
  open_.push_back({layout});
  if (layout == Layout::lines) indent_ += 2;
}

void JsonWriter::close(char bracket) {
  const Container closed = open_.back();
  open_.pop_back();
  if (closed.layout == Layout::lines) {
    indent_ -= 2;
    if (!closed.empty) break_line();
  }
  out_ += bracket;
}

void JsonWriter::separate() {
  if (std::exchange(after_key_, false) || open_.empty()) return;
  Container& container = open_.back();
  if (!std::exchange(container.empty, false)) out_ += container.layout == Layout::lines ? "," : ", ";
  if (container.layout == Layout::lines) break_line();
}

void JsonWriter::break_line() { out_.append("\n").append(indent_, ' '); }

}  // namespace onnxlint
