#pragma once

#include "linter/engine/context.h"
#include "linter/ops/constant_node.h"
#include "linter/structure/definitions.h"

namespace onnxlint::rules {

/// Completes the one finding that stands for all nodes of an operator.
inline void cover_usage(Report& report, const Definitions::Usage& usage, Context& context) {
  report.subject(qualified_name(*usage.first->op));
  if (usage.count > 1) report.note("the model has {} of this operator", count_of(usage.count, "node"));
  if (!context.get<Definitions>().of(*usage.first).is_tolerated() && !becomes_initializer(*usage.first)) return;
  report.note("ONNX Runtime accepts it of its own accord; onnx.checker and other runtimes need not")
      .lower_to(Severity::warning);
}

}  // namespace onnxlint::rules
