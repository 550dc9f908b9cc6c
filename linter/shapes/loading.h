#pragma once

#include "linter/shapes/results.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Infers no more than ONNX Runtime knows while loading. `full` says which nodes libonnx must be kept from.
void infer_as_loaded(Analyses& analyses, const InferenceResults& full, InferenceResults& at_load);

/// While loading, ONNX Runtime applies libonnx's inference to every node, also in branches that never run, and refuses
/// the model if it objects. This repeats that, and makes certain each fault in `results` that would stop it. It adds
/// the faults that only a belief in the declared shapes brings about.
void check_loading(Analyses& analyses, InferenceResults& results);

}  // namespace onnxlint
