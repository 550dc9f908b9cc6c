#pragma once

#include "linter/platform/path.h"

namespace onnxlint {

/// Whether the folder belongs to Git, to DVC or to a virtual environment, and so holds none of the user's own files.
inline bool is_tooling(const fs::path& folder) {
  std::error_code ignored;
  return folder.filename() == ".git" || folder.filename() == ".dvc" || fs::exists(folder / "pyvenv.cfg", ignored) ||
         fs::exists(folder / "conda-meta", ignored);
}

}  // namespace onnxlint
