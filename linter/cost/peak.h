#pragma once

#include <span>
#include <vector>

#include "linter/cost/amount.h"

namespace onnxlint {

/// The activations that exist while one node runs.
struct Moment {
  Amount bytes;
  const Node* node = nullptr;  ///< Null before the first.
  bool is_sure = true;         ///< False in a branch or a loop that may not run.
};

/// The fullest moments of a run. With free dimensions, which one is the fullest may depend on their sizes.
class Peak {
 public:
  void add(Moment moment);
  /// The moments of a subgraph or a call, during all of which `held` is in use too. False if one became unknown.
  bool add_within(const Peak& inner, const Amount& held, bool is_sure);

  /// None of them is known to be always less than another. The fullest at `ranking_size` comes first.
  [[nodiscard]] std::span<const Moment> moments() const { return moments_; }
  /// False if there were too many, so that some which may be the fullest at other sizes are missing.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  std::vector<Moment> moments_;
  std::vector<double> estimates_;
  bool is_whole_ = true;
};

}  // namespace onnxlint
