#pragma once

#include <span>
#include <vector>

#include "linter/load/external_data.h"
#include "linter/model/name_map.h"
#include "linter/structure/stored_tensors.h"

namespace onnxlint {

/// A file that holds the elements of external tensors.
struct DataFile {
  struct Part {
    const StoredTensor* stored = nullptr;
    const Tensor* tensor = nullptr;  ///< The stored tensor itself, or the values or indices of a sparse one.
  };

  std::string_view location;
  ExternalFile file;
  std::vector<Part> parts;

  /// The first by name, so that a finding stays the same when tensors are reordered.
  [[nodiscard]] const StoredTensor& first_tensor() const;
};

/// The files that the model's tensors name, each looked up once and none opened.
class DataFiles {
 public:
  explicit DataFiles(Analyses& analyses);

  [[nodiscard]] std::span<const DataFile> all() const { return files_; }
  /// Null unless the tensor is external and names a file.
  [[nodiscard]] const ExternalFile* file_of(const Tensor& tensor) const;

 private:
  std::vector<DataFile> files_;
  NameMap<std::size_t> numbers_;  // By location, counted from 1.
};

}  // namespace onnxlint
