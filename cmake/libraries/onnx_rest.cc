// Function bodies need the inliner's renamer. The rest of the inliner would bring in the large version converter, which
// onnxlint never calls.
#include <stdexcept>

#include "onnx/inliner/inliner.cc"
#include "onnx/onnx-data.pb.cc"

onnx::ModelProto onnx::version_conversion::ConvertVersion(const ModelProto& /*model*/, int /*target_version*/) {
  throw std::logic_error("this build of libonnx has no version converter");
}
