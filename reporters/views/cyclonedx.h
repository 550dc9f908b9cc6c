#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/platform/byte_source.h"
#include "linter/structure/analyses.h"

namespace onnxlint::views {

struct BillOfMaterials {
  std::string json;
  std::vector<std::string> gaps;  ///< "`w.bin` does not exist", for each data file without a hash.
};

/// In CycloneDX 1.6. `file` holds the model as it is stored, and `name` is what that file is called. It reads that and
/// each data file once, and throws `IoError`.
BillOfMaterials cyclonedx_of(const Model& model, ByteSource& file, std::string_view name);

}  // namespace onnxlint::views
