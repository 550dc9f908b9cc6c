#pragma once

#include <algorithm>
#include <span>

#include "linter/gates/roles.h"
#include "linter/gates/signal.h"

namespace onnxlint::gates {

/// One output of a node, and what flows into it. For a branch or a loop that is what decides, and then the results.
struct Operation {
  const Node& node;
  Role role;
  std::span<const Operand> operands;
  std::span<const Signal* const> data;  ///< The signals among them, each once.
  const Value& output;

  [[nodiscard]] Operand operand(std::size_t index) const {
    return index < operands.size() ? operands[index] : Operand();
  }
  /// The first operand that is a constant; null if there is none.
  [[nodiscard]] const Value* constant() const {
    const auto found = std::ranges::find_if(operands, &Operand::constant);
    return found == operands.end() ? nullptr : found->constant;
  }
  /// Whether the data is the first operand, as in `x - key`.
  [[nodiscard]] bool leads_with_data() const { return operand(0).signal != nullptr; }
  [[nodiscard]] bool reduces() const { return role >= Role::all && role <= Role::norm; }
};

}  // namespace onnxlint::gates
