#pragma once

#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint::gates {

/// A stored tensor whose largest magnitude is far above that of the tensors that the nodes around its reader use.
struct OutOfScale {
  const Value* tensor = nullptr;
  const Node* reader = nullptr;
  double magnitude = 0;
  double neighbours = 0;  ///< The median of theirs.
};

/// Those that stand out most come first. Whoever asks has stated the `Premises` of the range analysis.
std::vector<OutOfScale> weights_out_of_scale(Analyses& analyses);

}  // namespace onnxlint::gates
