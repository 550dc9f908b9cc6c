#pragma once

#include <span>
#include <vector>

#include "linter/shapes/inference.h"

namespace onnxlint::axes {

/// The first positions of a free axis, each taken by a node of its own and treated alike.
struct UnrolledLoop {
  const Value* value = nullptr;
  Expr length;
  std::vector<const Node*> rounds;  ///< By position.
};

/// What tracing has left of Python loops over the free axes of the inputs.
class Unrolling {
 public:
  explicit Unrolling(Analyses& analyses);

  /// One for each dimension at most.
  [[nodiscard]] std::span<const UnrolledLoop> loops() const { return loops_; }
  [[nodiscard]] bool has_loop_over(const Expr& length) const;

 private:
  std::vector<UnrolledLoop> loops_;
};

}  // namespace onnxlint::axes
