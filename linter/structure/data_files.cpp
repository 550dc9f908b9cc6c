#include "linter/structure/data_files.h"

#include <algorithm>

namespace onnxlint {

const StoredTensor& DataFile::first_tensor() const {
  const auto name_of = [](const Part& part) {
    return part.stored->value ? part.stored->value->name : part.tensor->name;
  };
  return *std::ranges::min_element(parts, {}, name_of)->stored;
}

DataFiles::DataFiles(Analyses& analyses) {
  const auto add = [&](const StoredTensor& stored, const Tensor* tensor) {
    if (!tensor || !tensor->is_external) return;
    const std::string_view location = external_range(*tensor).location;
    if (location.empty()) return;
    std::size_t& number = numbers_[location];
    if (number == 0) {
      files_.push_back({.location = location, .file = find_external_file(analyses.model(), location)});
      number = files_.size();
    }
    files_[number - 1].parts.push_back({&stored, tensor});
  };
  for (const StoredTensor& stored : analyses.get<StoredTensors>().all()) {
    add(stored, stored.dense);
    if (!stored.sparse) continue;
    add(stored, stored.sparse->values);
    add(stored, stored.sparse->indices);
  }
}

const ExternalFile* DataFiles::file_of(const Tensor& tensor) const {
  const std::size_t number = tensor.is_external ? numbers_.get(external_range(tensor).location) : 0;
  return number == 0 ? nullptr : &files_[number - 1].file;
}

}  // namespace onnxlint
