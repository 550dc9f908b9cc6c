#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "linter/model/model.h"

namespace onnxlint {

/// Where a tensor says that its bytes are.
struct ExternalRange {
  std::string_view location;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;
  std::optional<MetadataEntry> malformed;  ///< An `offset` or `length` that is not a whole number.
};

ExternalRange external_range(const Tensor& tensor);

struct ExternalFile {
  enum class Status : std::uint8_t {
    present,
    unchecked,  ///< The model has no folder to look in.
    missing,
    unsafe,  ///< It must not be opened.
  };

  Status status = Status::missing;
  std::string reason;  ///< If missing or unsafe, why: "is an absolute path".
  std::string path;    ///< If present: the file, with links resolved.
  std::uint64_t size = 0;
  std::string_view caveat;  ///< If present, why the `onnx` package refuses it all the same: "is a symbolic link".
};

/// Finds the file that a `location` names, without opening it. It is present only where ONNX Runtime would read it:
/// below the model's folder or, if the model is a link, below its real folder or among the blobs of its cache.
ExternalFile find_external_file(const Model& model, std::string_view location);

}  // namespace onnxlint
