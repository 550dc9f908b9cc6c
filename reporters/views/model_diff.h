#pragma once

#include <string>

#include "linter/model/model.h"

namespace onnxlint::views {

/// The hunks of a unified diff of two models' dumps, to which is added all else that a fix may change: declarations,
/// doc strings, metadata and the like.
std::string model_diff(const Model& before, const Model& after);

}  // namespace onnxlint::views
