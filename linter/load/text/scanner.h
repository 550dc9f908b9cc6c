#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "linter/model/place.h"

namespace onnxlint {

/// A fault in a text model of any form.
class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(const std::string& what, TextPlace where) : std::runtime_error(what), place(where) {}

  TextPlace place;
};

/// The tokens of ONNX's text syntax. Every call first skips spaces and comments. A copy serves to look ahead.
/// Throws `SyntaxError`.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool at_end();
  /// The next character, or 0 at the end.
  char peek();
  /// Whether the next character is one of these.
  bool at_any_of(std::string_view characters) { return characters.find(peek()) != std::string_view::npos; }
  /// Where the next token starts.
  TextPlace place();
  /// The same in bytes, and where the last token ended.
  std::size_t next_offset();
  std::size_t taken_offset();

  bool accept(std::string_view token);
  void expect(std::string_view token);

  /// Empty if none comes next.
  std::string_view identifier();
  std::string_view peek_identifier() { return Scanner(*this).identifier(); }
  /// All up to a space, a bracket, one of `,="#` or one of `stops`: libonnx prints some names without quotes.
  std::string_view word(std::string_view stops = {});
  std::string string();
  /// An identifier or a string; empty if neither comes next.
  std::string optional_name();
  /// `what` names it in the error.
  std::string name(std::string_view what);

  /// The text of the next number, which is left in place. Empty if none comes next.
  std::string_view peek_number();
  /// Defined for 32-bit and 64-bit integers, `float` and `double`.
  template <class T>
  T number();

  /// Calls `read_item()` for each item up to `close`. The opening bracket has been read.
  template <class ReadItem>
  void list(std::string_view close, const ReadItem& read_item) {
    if (accept(close)) return;
    do {
      read_item();
    } while (accept(","));
    if (!accept(close)) fail_expecting("`,` or `" + std::string(close) + "`");
  }

  [[noreturn]] void fail(const std::string& what);
  [[noreturn]] void fail_expecting(std::string_view wanted);

 private:
  void skip_space();
  std::string_view take(std::string_view token);

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t space_begin_ = 0;  // With `space_end_`, the last run of spaces and comments.
  std::size_t space_end_ = 0;
  std::size_t counted_to_ = 0;  // Lines are counted on from here, so that all places together cost one pass.
  TextPlace counted_{1, 1};
};

/// The place that follows `text`, if that starts at `start`.
TextPlace place_after(std::string_view text, TextPlace start = {1, 1});

}  // namespace onnxlint
