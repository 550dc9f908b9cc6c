#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// Learned layers that work on a tensor which the exporter captured, where an input would be expected.
struct BakedBranch {
  const Value* constant = nullptr;  ///< The captured tensor or, if the exporter folded the branch, its result.
  const Node* layer = nullptr;      ///< The first learned layer; null if it was folded away.
  const Node* join = nullptr;       ///< Where the branch meets the inputs; null if it never does.
  bool attends = false;             ///< It is multiplied with the inputs as a matrix, as a decoder's queries are.
  std::string_view source_name;     ///< The tensor's name in Python, if the exporter recorded it.
  std::string module;               ///< The Python module that the layer belongs to, if its names show it.
  /// Why it is more likely an example input than a fixed table. Empty if nothing says so.
  std::vector<std::string> evidence;
};

/// Finds the trace that an input leaves when tracing loses it. Parameters and buffers become initializers, but a
/// tensor that the tracer cannot follow becomes a `Constant` node (TorchScript) or a `CONSTANT_TENSOR` (dynamo).
class BakedInputs {
 public:
  explicit BakedInputs(Analyses& analyses);

  [[nodiscard]] std::span<const BakedBranch> branches() const { return branches_; }

 private:
  std::vector<BakedBranch> branches_;
};

}  // namespace onnxlint
