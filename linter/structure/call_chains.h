#pragma once

#include <span>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// How deep the calls among the model's functions go, and where they never end.
class CallChains {
 public:
  struct Recursion {
    const Node* call = nullptr;            ///< The call that closes the circle.
    std::vector<const Function*> through;  ///< The other functions on it, starting with the one that is called.
  };

  explicit CallChains(Analyses& analyses);

  /// Circles that share no function.
  [[nodiscard]] std::span<const Recursion> recursions() const { return recursions_; }
  /// How many functions the longest chain of calls from this one has, itself included.
  [[nodiscard]] std::size_t depth_from(const Function& function) const { return depths_[index_of(function)]; }

 private:
  [[nodiscard]] std::size_t index_of(const Function& function) const { return &function - functions_.data(); }

  std::span<const Function> functions_;
  std::vector<std::size_t> depths_;
  std::vector<Recursion> recursions_;
};

}  // namespace onnxlint
