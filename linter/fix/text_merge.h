#pragma once

#include <string>
#include <utility>

#include "linter/load/text/outline.h"

namespace onnxlint {

struct OutlinedText {
  /// Throws `SyntaxError`.
  explicit OutlinedText(std::string model) : text(std::move(model)), outline(outline_onnx_syntax(text)) {}

  std::string text;
  TextPart outline;
};

/// The text of `written`, with the parts of `wanted` wherever they mean something else. A comment goes only with a part
/// that it stands inside of, and a node that moves takes along those above and after it.
std::string merge_text(const OutlinedText& written, const OutlinedText& wanted);

}  // namespace onnxlint
