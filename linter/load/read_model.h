#pragma once

#include <memory>

#include "linter/model/model.h"
#include "linter/platform/byte_source.h"

namespace onnxlint {

/// Reads a binary ModelProto, leaving its weights in `bytes`. Protobuf takes many other files for a model without a
/// graph: `Model::graph` is then null. Throws `WireError` and `IoError`.
std::unique_ptr<Model> read_model(std::shared_ptr<ByteSource> bytes);

}  // namespace onnxlint
