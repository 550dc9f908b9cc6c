#pragma once

// The proof that a dimension can be freed.

#include "linter/edit/edits.h"
#include "linter/shapes/inference.h"

namespace onnxlint {

/// Whether the model runs at any size of the inputs' dimension `symbol`, and each position along it gets the result
/// that it would get alone. `inference` may be of the model as it is supposed to be edited.
bool is_free(const Expr& symbol, Analyses& analyses, const Inference& inference);

/// Names each declared size that follows `symbol` after it. `inferred` is the model that `inference` is of, and has the
/// same graphs and entries as the one that is edited.
void redeclare(Edits& edits, const Expr& symbol, const Model& inferred, const Inference& inference);

}  // namespace onnxlint
