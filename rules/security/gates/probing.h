#pragma once

#include <optional>
#include <span>

#include "linter/engine/context.h"
#include "linter/shapes/inference.h"
#include "rules/security/gates/roles.h"
#include "rules/security/gates/signal.h"

namespace onnxlint::rules::gates {

/// One output of a node, and what flows into it.
struct Operation {
  const Node& node;
  Role role;
  std::span<const Signal* const> operands;  ///< Null where one is left out.
  const Value& output;
};

/// How values that no learned layer has touched become tests of the input, and what becomes of the verdicts.
class Probing {
 public:
  explicit Probing(Context& context) : context_(context), inference_(context.get<Inference>()) {}

  [[nodiscard]] Signal of_input(const Value& input) const;
  /// At least one operand is raw, and none is learned.
  [[nodiscard]] Signal apply(const Operation& operation) const;

  /// The verdict, if the operation asks whether `sum`, a weighted sum of an input, equals a telling constant.
  [[nodiscard]] std::optional<Signal> match_sum(const Operation& operation, const Signal& sum) const;

  /// Whether an operand is a constant of several different numbers.
  [[nodiscard]] bool has_payload(const Operation& operation) const;
  /// Whether the layer only takes a part of its input, and so has learned nothing.
  [[nodiscard]] bool picks_elements(const Operation& layer) const;

 private:
  /// Whether the constant is mostly 0, and otherwise all the same.
  [[nodiscard]] bool is_stencil(const Signal* operand) const;
  [[nodiscard]] const TensorStats* stats_of(const Signal* operand) const;
  [[nodiscard]] bool is_per_sample(const Value& value, const Probe& probe) const;
  [[nodiscard]] bool narrows(const Operation& operation) const;
  [[nodiscard]] Signal merge(const Operation& operation) const;
  void take_key(const Signal& constant, Probe& probe) const;
  void compare(const Operation& operation, Probe& probe) const;
  void scale(const Operation& operation, Probe& probe) const;
  void prepare(const Operation& operation, Probe& probe) const;
  void carry_verdict(const Operation& operation, Probe& probe) const;

  Context& context_;
  const Inference& inference_;
};

/// The first operand that does not depend on the inputs' elements; null if there is none.
const Signal* fixed_operand(const Operation& operation);

/// Of two verdicts, whether the first is the more likely trigger.
bool is_more_telling(const Probe& a, const Probe& b);

}  // namespace onnxlint::rules::gates
