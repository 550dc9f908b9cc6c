#pragma once

// What `onnxlint precision` prints.

#include <string>

#include "linter/ranges/precision_plan.h"

namespace onnxlint::reporters {

std::string precision_text(const PrecisionPlan& plan);
std::string precision_json(const PrecisionPlan& plan);

}  // namespace onnxlint::reporters
