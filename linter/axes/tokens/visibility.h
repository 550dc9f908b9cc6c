#pragma once

#include <cstdint>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint::axes {

/// An attention that is told a wrong number of keys, and the call that shows it.
struct Miscount {
  const Node* node = nullptr;  ///< Null if none is known.
  std::int64_t cached = 0;
  std::int64_t added = 0;
  std::int64_t stated = 0;
};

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
  Miscount miscount;
  std::vector<IgnoredMask> ignored_masks;
};

}  // namespace onnxlint::axes
