#pragma once

#include <utility>

#include "linter/shapes/condition.h"

namespace onnxlint {

/// The sides of a condition as a person would write them: `seq` and `max(total-past,0)` become `seq+past` and `total`.
/// Only where a size of 1 broadcasts is that not quite the same.
std::pair<Expr, Expr> balanced_sides(const Condition& condition);

}  // namespace onnxlint
