#pragma once

// Which nodes to keep in float32 when a model is converted to float16, as plain data.

#include <cstdint>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

struct PrecisionPlan {
  /// The nodes that are kept for one cause.
  struct Group {
    std::string cause;  ///< A fixed word, such as `overflow`.
    std::string reason;
    std::vector<std::string> nodes;
  };

  std::vector<Group> groups;
  std::vector<std::string> unnamed;  ///< The first output of each node that must be kept, but has no name.
  std::uint64_t node_count = 0;
  std::uint64_t measured_runs = 0;
  bool is_converted = false;  ///< Some of its values are float16 already.
};

/// The `Premises` must have been stated.
PrecisionPlan plan_precision(Analyses& analyses);

}  // namespace onnxlint
