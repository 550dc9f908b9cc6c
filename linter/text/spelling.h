#pragma once

// Names and paths as people write them, on systems where letter case does not count and folders end in backslashes.

#include <string>
#include <string_view>

namespace onnxlint {

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// In any letter case. `extension` has its dot.
bool has_extension(std::string_view path, std::string_view extension);

/// With slashes for backslashes.
std::string slashed(std::string_view path);
/// Of a path with slashes. A drive counts only on Windows.
bool is_absolute_path(std::string_view path);

/// Likewise, and throws `UserError` for what cannot have been meant as a path here.
std::string parse_path(std::string_view written);

}  // namespace onnxlint
