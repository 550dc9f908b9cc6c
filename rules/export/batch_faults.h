#pragma once

#include <functional>
#include <vector>

#include "linter/axes/batching.h"
#include "linter/engine/context.h"

namespace onnxlint::rules {

/// A node behind which samples are mixed, picked or interleaved, in outputs that are meant to keep them apart.
struct BatchFault {
  const axes::Batching::Batch& batch;
  axes::Placement placement;
  std::vector<const ValueInfo*> outputs;
};

/// Calls `visit` for each batch of the model: the one that the contract names, or else those that the model shows.
void for_each_batch(Context& context, const std::function<void(const axes::Batching::Batch&)>& visit);

/// One for each node, in the order of the outputs.
std::vector<BatchFault> faults_of(const axes::Batching::Batch& batch, Context& context);

/// "it reaches output `y`".
void note_outputs(Report& report, std::span<const ValueInfo* const> outputs);

}  // namespace onnxlint::rules
