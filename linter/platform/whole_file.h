#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace onnxlint {

/// The bytes of a file or a pipe. Throws `IoError`, also if there are too many.
std::string read_whole_file(const std::string& path, std::size_t most_mebibytes);

/// The paths that this process has read in that way, so that it writes over none of them.
std::span<const std::string> files_read_whole();

}  // namespace onnxlint
