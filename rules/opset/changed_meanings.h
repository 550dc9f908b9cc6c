#pragma once

#include <cstdint>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// The nodes that are written alike in two opsets and compute something else. Once the opset number has been raised by
/// hand, only the nodes that no longer load give that away.
class ChangedMeanings {
 public:
  explicit ChangedMeanings(Analyses& analyses);

  /// Whether some node may compute other results than it would at that opset.
  [[nodiscard]] bool since(std::int64_t opset) const { return opset < latest_change_; }

 private:
  std::int64_t latest_change_ = 0;
};

}  // namespace onnxlint
