#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace onnxlint {

struct PrintStyle {
  /// Masks secrets, disarms what a terminal or a CI runner would obey, and keeps to what libonnx's parser reads.
  bool is_for_display = false;
  /// The initializers that follow their input, and the parameters of functions that have their type before them. All
  /// others stand between `<` and `>`.
  std::set<std::string, std::less<>> in_signature;
};

struct PrintedModel {
  std::string text;
  std::set<std::string_view> losses;  ///< What the text lacks, as in "sparse tensors".
};

/// Writes a model's binary form in ONNX's text syntax, with all its weights. libonnx's printer will not do: it leaves
/// out elements, rounds numbers, and writes much that no parser reads back.
PrintedModel print_onnx_syntax(std::string_view encoded, const PrintStyle& style);

}  // namespace onnxlint
