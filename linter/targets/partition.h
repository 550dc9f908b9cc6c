#pragma once

// How a target that has a fallback shares a model's work with it.

#include <optional>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"
#include "linter/targets/profile.h"

namespace onnxlint {
class Cost;
}

namespace onnxlint::targets {

/// One reason why nodes are left to the fallback, and what mending it would gain at most.
struct Cut {
  const Node* node = nullptr;  ///< The first.
  std::size_t node_count = 0;
  std::size_t pieces_saved = 0;
  double macs_share = 0;
  std::string message;
  std::string help;
};

/// It counts the nodes that work on the inputs' data and reach an output. The others cost nothing wherever they run.
struct Partition {
  std::size_t pieces = 0;  ///< The fewest runs of the accelerator, with the fallback's nodes between them.
  std::size_t node_count = 0;
  std::vector<const Node*> left_nodes;
  std::optional<double> macs_share;  ///< The accelerator's. Absent if no multiply-accumulates were counted.
  bool is_estimate = false;          ///< That share rests on free sizes, or leaves out work that was not counted.
  std::vector<Cut> cuts;             ///< The few with the most to gain, best first.

  [[nodiscard]] std::size_t accelerated_count() const { return node_count - left_nodes.size(); }
  [[nodiscard]] double node_share() const {
    return node_count == 0 ? 1 : static_cast<double>(accelerated_count()) / static_cast<double>(node_count);
  }
};

/// The target must have a fallback. A node of which the profile knows nothing counts as accelerated.
Partition partition_of(const Target& target, Analyses& analyses, const Cost& cost);

/// "97.5%". Only all is 100%, and only nothing 0%.
std::string share_text(double share);
/// "2 nodes, 1 cut and 40% of the MACs".
std::string gain_text(const Cut& cut);

}  // namespace onnxlint::targets
