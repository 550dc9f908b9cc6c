#pragma once

#include <vector>

#include "linter/diff/model_diff.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// Which of the models that are gone live on among those that are new: those that share at least half of their inputs,
/// outputs, operators and weights. Retraining leaves all of that alone, whereas it changes nearly every byte.
Pairing pair_renamed(const std::vector<Version>& removed, const std::vector<Version>& added);

}  // namespace onnxlint
