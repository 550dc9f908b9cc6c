#pragma once

#include "linter/diff/signatures.h"
#include "linter/diff/snapshot.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// Which nodes and weights of two models are counterparts. Each helps to find the other.
struct GraphComparison {
  GraphComparison(const Snapshot& old_model, const Snapshot& new_model);

  const Snapshot& before;
  const Snapshot& after;
  Pairing weights;
  Pairing items;
  Signatures olds;
  Signatures news;
};

}  // namespace onnxlint
