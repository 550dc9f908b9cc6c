#include "linter/platform/files.h"

#include "linter/platform/path.h"

namespace onnxlint {

bool is_absent(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace onnxlint
