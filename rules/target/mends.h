#pragma once

#include "linter/engine/context.h"
#include "linter/targets/problem.h"

namespace onnxlint {

/// Offers the problem's rewrite as a fix, for those of its nodes at which that changes no result.
void offer_mend(Report& report, const targets::Problem& problem, Context& context);

}  // namespace onnxlint
