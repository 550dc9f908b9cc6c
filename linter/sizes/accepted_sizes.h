#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "linter/shapes/inference.h"
#include "linter/sizes/scenario.h"

namespace onnxlint {

/// The sizes at which the model runs, as far as inference can tell. A size that it refuses does fail. Its axes are the
/// symbols of `Inference`, in their order.
class AcceptedSizes {
 public:
  explicit AcceptedSizes(Analyses& analyses);

  [[nodiscard]] std::span<const InputSymbol> symbols() const { return inference_.results().input_symbols; }
  [[nodiscard]] std::string name_of(std::size_t axis) const { return in_words(symbols()[axis].symbol); }
  [[nodiscard]] Formula formula_of(const Expr& size) const { return names_.formula_of(size); }
  /// One, or else one for each setting of the model's flag.
  [[nodiscard]] std::span<const Scenario> scenarios() const { return scenarios_; }
  /// The axis under which the limits of this one are kept: itself, or one that it must equal.
  [[nodiscard]] static std::size_t holder_of(const Scenario& scenario, std::size_t axis);
  /// Those that some scenario accepts.
  [[nodiscard]] SizeSet sizes_of(std::size_t axis) const;
  /// Whether it follows from the names of the axes, as from `past + seq`.
  [[nodiscard]] bool is_declared(const Link& link) const;
  /// Whether an axis whose limits conflict runs when it is empty.
  [[nodiscard]] static bool runs_only_empty(const AxisLimits& axis, std::size_t axis_count);
  /// One for each axis that runs at no size.
  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }

  /// The sizes of some axes at a point, to infer shapes at.
  [[nodiscard]] GivenSizes given(const Point& point, std::span<const std::size_t> axes) const;

 private:
  [[nodiscard]] std::vector<Demand> demands_of(const Inference& pass) const;
  std::vector<Demand> explore(Analyses& analyses, bool flag);
  void find_fault(Analyses& analyses, const Scenario& scenario, std::size_t axis);

  const Inference& inference_;
  SizeNames names_;
  std::deque<Inference> passes_;  // They own the conditions that demands point to.
  std::vector<Scenario> scenarios_;
  std::vector<Fault> faults_;
};

/// The first node of whose result inference cannot tell the shape, so that what follows it is unchecked. May be null.
const Node* first_blind_node(const Model& model, const Inference& inference);

}  // namespace onnxlint
