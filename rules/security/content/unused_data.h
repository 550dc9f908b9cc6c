#pragma once

#include <cstdint>
#include <optional>

#include "linter/structure/data_files.h"
#include "linter/weights/foreign_content.h"

namespace onnxlint::rules {

/// The bytes of a file of external data that none of the model's tensors covers.
struct UnusedData {
  const DataFile* data = nullptr;
  std::uint64_t size = 0;  ///< Without the zeros that align a tensor.
  std::uint64_t first_offset = 0;
  std::optional<ForeignContent> foreign;  ///< Its offset is in the file.
};

/// One entry for each file that has such bytes. Throws `IoError`.
std::vector<UnusedData> find_unused_data(const Model& model, std::span<const DataFile> files);

}  // namespace onnxlint::rules
