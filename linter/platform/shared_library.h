#pragma once

#include <string>

namespace onnxlint {

/// Loads the library, which stays loaded, and returns the address of the symbol; null if it exports none of that name.
/// Throws `IoError` if it cannot be loaded.
void* load_symbol(const std::string& library, const char* name);

}  // namespace onnxlint
