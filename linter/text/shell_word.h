#pragma once

#include <string>
#include <string_view>

namespace onnxlint {

/// `word` as it must be typed in a shell.
std::string shell_word(std::string_view word);

}  // namespace onnxlint
