#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "linter/model/place.h"
#include "linter/text/plain_text.h"

namespace onnxlint {

/// The text of a Python file, and the few things that can be found in it without parsing. Lines count from 1.
class PythonText {
 public:
  explicit PythonText(std::string_view text);
  PythonText(const PythonText&) = delete;
  PythonText& operator=(const PythonText&) = delete;

  /// The line without its indentation; empty beyond the end.
  [[nodiscard]] std::string_view code(std::uint32_t line) const { return trimmed(whole(line)); }
  /// Where the code of the line starts.
  [[nodiscard]] TextPlace start(std::uint32_t line) const;
  /// Of the lines that read `code`, the nearest to `line`.
  [[nodiscard]] std::optional<std::uint32_t> nearest(std::string_view code, std::uint32_t line) const;
  /// The line of `def function`, if `line` lies in that function.
  [[nodiscard]] std::optional<std::uint32_t> definition_around(std::uint32_t line, std::string_view function) const;
  /// Where the `def` on the line `definition` names the parameter.
  [[nodiscard]] std::optional<TextPlace> parameter(std::uint32_t definition, std::string_view name) const;

 private:
  [[nodiscard]] std::string_view whole(std::uint32_t line) const {
    return line >= 1 && line <= lines_.size() ? lines_[line - 1] : std::string_view();
  }

  std::string text_;
  std::vector<std::string_view> lines_;
  std::vector<std::pair<std::string_view, std::uint32_t>> by_code_;  ///< Sorted.
};

}  // namespace onnxlint
