#include "linter/text/shell_word.h"

#include <algorithm>
#include <cctype>
#include "linter/text/plain_text.h"

namespace onnxlint {

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("+-./:=@_").find(byte) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return "'" + replaced(word, {{"'", "'\\''"}}) + "'";
}

}  // namespace onnxlint
