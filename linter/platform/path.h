#pragma once

// `fs` is `std::filesystem`, with paths that hold UTF-8 and forward slashes on every system.

#include <filesystem>  // IWYU pragma: export

#ifdef _WIN32
#include "linter/platform/windows/path.h"  // IWYU pragma: export
#else
namespace onnxlint {
namespace fs = std::filesystem;
}
#endif
