#pragma once

#include <array>
#include <bitset>

#include "linter/axes/operands.h"
#include "linter/axes/placement.h"
#include "linter/axes/samples.h"
#include "linter/shapes/budgets.h"
#include "linter/structure/dataflow.h"

namespace onnxlint::axes {

/// One node, as an operator's function sees it. The function says what becomes of each input. One that it does not
/// speak of must have nothing to do with the samples, or else the result is unknown.
class Step : public Operands {
 public:
  /// In place of an axis of the result: the node combines all positions along the input's axis.
  static constexpr int summed = -1;
  /// Whether an operand with a size of 1 serves every sample.
  enum class Fit : std::uint8_t { broadcast, exact };

  Step(const Operands& operands, const Dataflow<Placement>& flow, const Samples& samples)
      : Operands(operands), flow_(flow), samples_(samples) {}

  [[nodiscard]] const Samples& samples() const { return samples_; }
  [[nodiscard]] const Placement& of(const Value* value) const { return value ? flow_.of(value) : nothing; }
  [[nodiscard]] const Placement& in(std::size_t input) const { return of(node().input(input)); }
  [[nodiscard]] bool is_along(std::size_t input, int axis) const {
    return in(input).is(Placement::Kind::along) && in(input).axis == axis;
  }

  /// Each axis of the input becomes the axis `to(axis)` of the result, or is `summed`.
  template <class To>
  void route(std::size_t input, const To& to, Fit fit = Fit::broadcast) {
    if (!node().input(input)) return;
    const Placement& from = in(input);
    const bool has_samples = from.is(Placement::Kind::along);
    if (!facts(input).rank() || (has_samples && from.axis >= rank(input))) return give_up();
    const Dims sizes = dims(input);
    for (int axis = 0; axis < std::ssize(sizes); ++axis) {
      const int target = to(axis);
      if (has_samples && axis == from.axis) {
        target == summed ? meet(input, Meeting::reduced) : keep(input, target);
      } else if (target != summed && (fit == Fit::exact || !sizes[axis].is(1))) {
        taken_.set(static_cast<std::size_t>(target) % taken_.size());
      }
    }
  }
  /// Its last axes are the result's last.
  void align(std::size_t input, Fit fit = Fit::broadcast);
  /// The input's samples, if it has any, go to this axis.
  void keep(std::size_t input, int axis);
  void meet(std::size_t input, Meeting how);
  /// The input only says how large the result is.
  void take_sizes(std::size_t input);
  /// This axis of the result takes what the others leave, so the number of samples cancels out of its size.
  void leave_rest_to(std::size_t axis) { rest_axis_ = axis; }
  void ignore(std::size_t input);
  /// Adds to the result what the function has worked out for itself.
  void add(Placement part);
  /// Likewise, with a new number of laps.
  void add(Placement part, const Expr& laps);
  void give_up() { add({.kind = Placement::Kind::unknown, .origin = &node()}); }

  /// For an output whose samples do not lie where the first one's do.
  void move_output(std::size_t output, int axis) { output_axes_.at(output) = axis; }
  void lose_output(std::size_t output) { output_axes_.at(output) = summed; }

  /// Called once, after the operator's function.
  void finish();
  [[nodiscard]] Placement result(std::size_t output) const;

 private:
  static constexpr Placement nothing{};
  static constexpr std::size_t most_inputs_told_apart = 64;

  void merge_along(const Placement& part);
  [[nodiscard]] bool keeps_numbers() const;
  [[nodiscard]] bool has_stray_sizes() const;

  const Dataflow<Placement>& flow_;
  const Samples& samples_;
  Placement result_;
  Expr length_;                      // Of the samples' axis in the first operand that has it.
  std::bitset<budget::rank> taken_;  // The result's axes along which some operand varies, but not by sample.
  std::uint64_t spoken_of_ = 0;
  std::size_t spoken_of_beyond_ = 0;
  bool has_sizes_ = false;
  std::optional<std::size_t> rest_axis_;
  std::array<std::optional<std::int8_t>, 4> output_axes_;
};

}  // namespace onnxlint::axes
