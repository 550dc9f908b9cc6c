#pragma once

#include <vector>

#include "linter/engine/context.h"

namespace onnxlint::rules {

/// The `dims` of the contract, by the axes of `AcceptedSizes`. A name is the model's, or one that the contract's own
/// `inputs` give an axis.
class StatedSizes {
 public:
  explicit StatedSizes(Context& context);

  /// Null if the contract is silent on the axis.
  [[nodiscard]] const ExpectedSizes* of(std::size_t axis) const {
    return axis < by_axis_.size() ? by_axis_[axis] : nullptr;
  }
  /// Those that name no dynamic axis.
  [[nodiscard]] const std::vector<const ExpectedSizes*>& unmatched() const { return unmatched_; }

 private:
  std::vector<const ExpectedSizes*> by_axis_;
  std::vector<const ExpectedSizes*> unmatched_;
};

}  // namespace onnxlint::rules
