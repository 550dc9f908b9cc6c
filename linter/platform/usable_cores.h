#pragma once

namespace onnxlint {

/// How many cores this process may keep busy, given its affinity and its container's quota. At least 1.
unsigned usable_cores();

}  // namespace onnxlint
