#pragma once

#include <algorithm>

#include "linter/shapes/inference.h"
#include "linter/structure/shortfalls.h"

namespace onnxlint::axes {

/// False if the model's own inference used up a budget. A second would take as much again, and prove no more.
inline bool affords_second_inference(Analyses& analyses) {
  analyses.get<Inference>();
  return std::ranges::count(analyses.get<Shortfalls>().all(), "shapes", &Omission::check) == 0;
}

}  // namespace onnxlint::axes
