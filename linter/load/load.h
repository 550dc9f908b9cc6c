#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "linter/model/model.h"
#include "linter/platform/byte_source.h"

namespace onnxlint {

/// What a file is instead of a model.
struct Unreadable {
  std::string message;
  std::vector<std::string> notes;
  std::string help;
  std::optional<std::uint64_t> byte_offset;
  TextPlace text_place;
};

using Loaded = std::variant<std::unique_ptr<Model>, Unreadable>;

/// Reads a model in any of its forms, told by content alone. The caller then sets `Model::data_folder` and
/// `Model::file_path`. Throws `IoError`.
Loaded load_model(const std::shared_ptr<ByteSource>& bytes);

}  // namespace onnxlint
