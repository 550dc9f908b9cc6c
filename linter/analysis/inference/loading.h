#pragma once

#include "linter/analysis/analyses.h"
#include "linter/analysis/inference/results.h"

namespace onnxlint {

/// While loading, ONNX Runtime applies libonnx's inference to every node, also in branches that never run, and refuses
/// the model if it objects. This repeats that, and makes certain each fault in `results` that would stop it.
void check_loading(Analyses& analyses, InferenceResults& results);

}  // namespace onnxlint
