#pragma once

// Untrusted text as inline Markdown. Each function makes its text printable first. Open the line with words of your
// own.

#include <string>
#include <string_view>

namespace onnxlint::reporters {

/// A code span. Also for a table cell if `in_cell`.
std::string markdown_code(std::string_view text, bool in_cell = false);

/// A message: what stands in backticks becomes code, and the rest plain text. Also for a table cell if `in_cell`.
/// A word that a host would turn into a link, a mention, an emoji or a formula becomes code, since no escape prevents
/// those.
std::string markdown_prose(std::string_view text, bool in_cell = false);

}  // namespace onnxlint::reporters
