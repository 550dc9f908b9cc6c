#pragma once

#include <functional>

#include "linter/load/tensor_stream.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Shows the elements to another analysis while `Weights` reads them, which spares it a pass of its own.
struct WeightTap {
  using Take = std::function<void(const Tensor&, const Chunk&)>;

  explicit WeightTap(Analyses& /*analyses*/) {}

  /// To be set before anything asks for `Weights`. Several threads may call it at once, with chunks in any order. Of
  /// tensors that share their external data it may see only one.
  mutable Take take;
};

}  // namespace onnxlint
