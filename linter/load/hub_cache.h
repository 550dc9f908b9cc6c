#pragma once

#include "linter/platform/path.h"

// Hugging Face's cache keeps no content under `HUB/models--NAME/snapshots/REVISION`, only links. They end in the
// repository's own `blobs`, or in `HUB/blobs`, which all repositories share.

namespace onnxlint {

/// Whether `path` is `folder` or lies below it, by their spelling alone.
bool is_inside(const fs::path& path, const fs::path& folder);

/// Whether `link_folder` lies in a snapshot, and `target` among the blobs that this snapshot may link to.
/// Both paths are absolute and have no links in them.
bool is_blob_of_snapshot(const fs::path& target, const fs::path& link_folder);

}  // namespace onnxlint
