#pragma once

#include "linter/structure/analyses.h"

namespace onnxlint::axes {

/// Where a decoder takes the positions of its new tokens from, if it counts them itself. Only its main graph is read.
class Positions {
 public:
  struct Count {
    const Node* counter = nullptr;  ///< The Range or Slice that numbers the tokens.
    const Node* user = nullptr;     ///< The node that turns those numbers into an embedding or an angle.
  };

  explicit Positions(Analyses& analyses);

  /// Set if they are numbered alike whatever the cache holds, and no other positions are used.
  Count ignoring_cache;
  /// Set if a learned table is read at numbers that follow the cache's length, but no input's elements.
  Count ignoring_padding;
};

}  // namespace onnxlint::axes
