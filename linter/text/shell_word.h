#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "linter/text/plain_text.h"

namespace onnxlint {

/// `word` as it must be typed in a shell.
inline std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("+-./:=@_", {&c, 1});
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return "'" + replaced(word, {{"'", "'\\''"}}) + "'";
}

}  // namespace onnxlint
