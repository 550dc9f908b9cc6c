#pragma once

#include "linter/analysis/constants.h"
#include "linter/engine/context.h"
#include "linter/ops/traits.h"

namespace onnxlint::rules {

/// The stored constant behind an operand. False if there is none, or it cannot be read.
struct ConstantOperand {
  const Value* origin = nullptr;
  const TensorStats* stats = nullptr;

  explicit operator bool() const { return stats != nullptr; }
};

inline ConstantOperand constant_operand(const Value* operand, Context& context) {
  const auto& constants = context.get<Constants>();
  const Value* origin = constants.origin(operand);
  return {origin, constants.stats(origin, !context.settings().skip_weights)};
}

}  // namespace onnxlint::rules
