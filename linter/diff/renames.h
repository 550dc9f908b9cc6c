#pragma once

#include <span>

#include "linter/diff/model_diff.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// Which of the models that are gone live on among those that are new: those that share at least half of their inputs,
/// outputs, operators and weights. Retraining leaves all of that alone, whereas it changes nearly every byte.
Pairing pair_renamed(std::span<const Version> removed, std::span<const Version> added);

}  // namespace onnxlint
