#pragma once

#include <string_view>

namespace onnxlint {

/// Whether the bytes start with a Python pickle that imports something or declares its length.
bool starts_with_pickle(std::string_view bytes);

/// The same, or else whether they are one whole pickle of plain data.
bool is_pickle(std::string_view bytes);

}  // namespace onnxlint
