#include "rules/opset/changed_meanings.h"

#include <algorithm>

#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {
namespace {

// Before opset 13, the default axis is 1 and all axes after it count too.
bool softmax_may_differ(const Node& node, const Inference& inference) {
  const std::optional<std::int64_t> axis = node.attribute("axis") ? node.attribute("axis")->integer() : 1;
  // Behind a node that does not load, only a declaration of the result may be left.
  const std::optional<std::size_t> rank =
      std::max(inference.of(node.input(0)).rank(), inference.of(node.output(0)).rank());
  return axis != -1 && (!axis || !rank || !std::cmp_equal(*axis + 1, *rank));
}

// The opset in which its meaning last changed; 0 if it has not.
std::int64_t change_of(const Node& node, const Inference& inference) {
  if (has_trait(node, Trait::softmax)) return softmax_may_differ(node, inference) ? 13 : 0;
  if (node.is("RoiAlign")) return node.attribute("coordinate_transformation_mode") ? 0 : 16;
  return node.is("DFT") && !node.attribute("axis") && !node.input(2) ? 20 : 0;
}

}  // namespace

ChangedMeanings::ChangedMeanings(Analyses& analyses) {
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node& node : graph->nodes) {
      const std::int64_t change = change_of(node, analyses.get<Inference>());
      if (change <= analyses.get<Definitions>().version(node)) latest_change_ = std::max(latest_change_, change);
    }
  }
}

}  // namespace onnxlint
