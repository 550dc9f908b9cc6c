#include "linter/load/hub_cache.h"

#include <algorithm>
#include <string>

#include "linter/platform/path.h"

namespace onnxlint {
namespace {

// `models--owner--name`, `datasets--name`.
bool is_repository(const fs::path& folder) {
  const std::string name = folder.filename();
  const std::size_t dashes = name.find("--");
  return dashes != std::string::npos && dashes > 0 && dashes + 2 < name.size();
}

}  // namespace

bool is_inside(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool is_blob_of_snapshot(const fs::path& target, const fs::path& link_folder) {
  for (fs::path above = link_folder.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    const fs::path repository = above.parent_path();
    if (above.filename() != "snapshots" || !is_repository(repository)) continue;
    if (is_inside(target, repository / "blobs") || is_inside(target, repository.parent_path() / "blobs")) return true;
  }
  return false;
}

}  // namespace onnxlint
