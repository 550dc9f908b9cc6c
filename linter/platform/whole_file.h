#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "linter/platform/descriptor.h"

namespace onnxlint {

/// The bytes of a file or a pipe. Throws `IoError`, also if there are too many.
std::string read_whole_file(const std::string& path, std::size_t most_mebibytes);

/// The files that a set-up was read from. Each is read once, so that a worker sees what its parent saw, even in a pipe.
struct RememberedFiles {
  std::vector<std::pair<std::string, std::string>> texts;  ///< By path.

  /// As `read_whole_file`.
  std::string read(const std::string& path, std::size_t most_mebibytes);
};

}  // namespace onnxlint
