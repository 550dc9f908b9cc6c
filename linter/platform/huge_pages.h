#pragma once

namespace onnxlint {

/// From now on, the large blocks of arenas ask the kernel for huge pages. That spares a large graph most of its page
/// faults, and changes nothing for a small one.
void use_huge_pages_for_arenas();

}  // namespace onnxlint
