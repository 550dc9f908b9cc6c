#pragma once

#include <filesystem>

namespace onnxlint {

/// Whether the folder belongs to Git, to DVC or to a virtual environment, and so holds none of the user's own files.
inline bool is_tooling(const std::filesystem::path& folder) {
  std::error_code ignored;
  return folder.filename() == ".git" || folder.filename() == ".dvc" ||
         std::filesystem::exists(folder / "pyvenv.cfg", ignored) ||
         std::filesystem::exists(folder / "conda-meta", ignored);
}

}  // namespace onnxlint
