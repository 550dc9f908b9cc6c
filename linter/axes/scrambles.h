#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "linter/shapes/inference.h"

namespace onnxlint::axes {

/// A Reshape whose result has an axis of its input in another place, although no element has moved.
struct Scramble {
  const Value* before = nullptr;  ///< Where a series of Reshapes starts.
  Expr size;                      ///< Of the axis.
};

/// Judges the last of a series of Reshapes by the shapes at both ends. Absent for any other node, and wherever the
/// sizes can be read as axes that are merged and split.
std::optional<Scramble> scramble_at(const Node& reshape, const Inference& inference);

/// The orders in which the Reshapes of a model merge free axes, such as the height before the width.
class MergeOrders {
 public:
  /// Notes what a Reshape merges. Pass them in the order in which they run.
  void add(const Node& reshape, const Inference& inference);
  /// Set if the Reshape splits an axis into two that have only ever been merged the other way round.
  [[nodiscard]] std::optional<Scramble> swap_at(const Node& reshape, const Inference& inference) const;

 private:
  [[nodiscard]] bool has(const Expr& outer, const Expr& inner) const;

  std::vector<std::pair<Expr, Expr>> merged_;
};

}  // namespace onnxlint::axes
