#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "linter/platform/byte_source.h"

namespace onnxlint {

/// As `sha256sum` prints it, in flat memory. `on_read` hears how many bytes are done. Throws `IoError`.
std::string sha256_of(ByteSource& bytes, const std::function<void(std::uint64_t)>& on_read = {});

}  // namespace onnxlint
