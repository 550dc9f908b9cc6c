#pragma once

#include <optional>

#include "linter/load/load.h"

namespace onnxlint {

/// Reads a model in ONNX's text syntax, protobuf text or JSON. Absent if the file is none of them. Throws `IoError`.
std::optional<Loaded> load_text_model(ByteSource& bytes);

}  // namespace onnxlint
