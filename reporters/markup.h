#pragma once

#include <string>
#include <string_view>

#include "linter/text/plain_text.h"

namespace onnxlint::reporters {

/// Printable text as the content, or a double-quoted attribute, of an XML or HTML element. It stays on one line.
inline std::string markup_text(std::string_view text) {
  return replaced(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\n", "&#10;"}});
}

}  // namespace onnxlint::reporters
