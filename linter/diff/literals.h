#pragma once

// The small constants that say how a node works, as opposed to weights.

#include "linter/diff/outline.h"
#include "linter/structure/stored_tensors.h"

namespace onnxlint {

/// Whether it is a shape, a list of axes, a scalar or the like, and can be read.
bool is_literal(const StoredTensor& stored, Analyses& analyses);

/// Without a name. Of a tensor that is no literal, only the type is in it.
Outline::Setting setting_of(const Tensor& tensor, const Model& model, const WeightNumbers& weights);
Outline::Setting setting_of(const Attribute& attribute, const Model& model, const WeightNumbers& weights);

}  // namespace onnxlint
