#pragma once

#include <string>
#include <string_view>

namespace onnxlint {

/// 32 hexadecimal digits that stand for text too long to keep. Baselines store them, so they may not change.
std::string digest(std::string_view bytes);

}  // namespace onnxlint
