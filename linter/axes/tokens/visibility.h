#pragma once

#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint::axes {

/// Which tokens can see which, in a model that has a cache or takes a padding mask. Other models cost nothing.
class Visibility {
 public:
  /// A token reaches the result of another that must not see it.
  struct Leak {
    const Node* node = nullptr;  ///< Null if none is known.
    std::vector<const ValueInfo*> outputs;
  };
  struct IgnoredMask {
    const ValueInfo* mask = nullptr;
    Leak leak;
  };

  explicit Visibility(Analyses& analyses);

  Leak of_later_tokens;
  /// An attention whose causal mask starts at the first cached token, and not at the first new one.
  const Node* blind_attention = nullptr;
  std::vector<IgnoredMask> ignored_masks;
};

}  // namespace onnxlint::axes
