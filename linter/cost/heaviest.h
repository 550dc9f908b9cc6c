#pragma once

// Where the work is done. Formulas are ranked at `ranking_size`.

#include <string>
#include <vector>

#include "linter/cost/cost.h"

namespace onnxlint {

struct HeavyNode {
  const Node* node = nullptr;
  Work work;
};

struct HeavyModule {
  std::string path;
  Work work;
  bool is_remainder = false;  ///< Only the nodes that lie in none of its submodules, which are listed apart.
};

/// The nodes that have any FLOPs, the most first. A call stands for its function; a branch or a loop is looked into.
std::vector<HeavyNode> heaviest_nodes(const Bill& bill);

/// The modules of those nodes, the heaviest first. One that has more than half of the FLOPs gives way to its parts.
std::vector<HeavyModule> heaviest_modules(std::span<const HeavyNode> nodes);

}  // namespace onnxlint
