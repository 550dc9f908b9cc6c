#pragma once

#include <string_view>

namespace onnxlint {

/// A row of a table that `onnxlint_embed` in cmake/Embed.cmake writes.
struct EmbeddedFile {
  std::string_view name;  ///< The path within the table's folder, less the last extension.
  std::string_view text;
};

}  // namespace onnxlint
