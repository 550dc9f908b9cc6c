#pragma once

#include <cstdint>
#include <optional>

#include "linter/platform/byte_source.h"

namespace onnxlint {

/// Whether the file is the few lines that Git LFS leaves in place of content that was not fetched. Throws `IoError`.
bool is_lfs_pointer(ByteSource& bytes);

/// The size of the content that a pointer stands for, if it says. Throws `IoError`.
std::optional<std::uint64_t> lfs_content_size(ByteSource& bytes);

}  // namespace onnxlint
