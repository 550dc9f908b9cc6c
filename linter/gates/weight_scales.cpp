#include "linter/gates/weight_scales.h"

#include <unordered_set>

#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/ranges/premises.h"
#include "linter/ranges/ranges.h"
#include "linter/shapes/inference.h"
#include "linter/structure/liveness.h"
#include "linter/structure/schedule.h"

namespace onnxlint::gates {
namespace {

constexpr double least_factor = 20;
constexpr std::size_t neighbours_on_each_side = 4;

// Weights, biases and tables, in the order in which they are used. A norm's statistics have units of their own, and so
// has the one number of a formula.
std::vector<OutOfScale> weights_in_order(Analyses& analyses) {
  const auto& constants = analyses.get<Constants>();
  std::vector<OutOfScale> weights;
  std::unordered_set<const Value*> seen;
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node* node : analyses.get<Schedule>().order(*graph)) {
      analyses.model().progress->reach(*node);
      const bool is_layer = has_trait(*node, Trait::layer);
      if (!is_layer && !has_trait(*node, Trait::arithmetic | Trait::looks_up | Trait::fills)) continue;
      if (!analyses.get<Liveness>().is_live(*node)) continue;
      for (const Value* input : node->inputs) {
        const Value* stored = constants.origin(input);
        if (!stored || !is_float(analyses.get<Inference>().of(stored).element) || !seen.insert(stored).second) continue;
        const TensorStats* stats = constants.stats(stored, analyses.get<Premises>().may_read_weights);
        if (!stats || (!is_layer && stats->min == stats->max)) continue;
        const double magnitude = std::max(stats->max, -stats->min);
        const bool is_mask = stats->max == 0 && analyses.get<Ranges>().of(stored).reach.is_mask;
        if (magnitude > 0 && !is_mask) weights.push_back({stored, node, magnitude});
      }
    }
  }
  return weights;
}

}  // namespace

std::vector<OutOfScale> weights_out_of_scale(Analyses& analyses) {
  const std::vector<OutOfScale> weights = weights_in_order(analyses);
  std::vector<OutOfScale> found;
  for (std::size_t at = 0; at < weights.size(); ++at) {
    std::vector<double> around;
    const std::size_t end = std::min(at + neighbours_on_each_side + 1, weights.size());
    for (std::size_t i = at - std::min(at, neighbours_on_each_side); i < end; ++i) {
      if (i != at) around.push_back(weights[i].magnitude);
    }
    if (around.empty()) continue;
    std::ranges::sort(around);
    OutOfScale weight = weights[at];
    weight.neighbours = around[around.size() / 2];
    if (weight.magnitude >= least_factor * weight.neighbours) found.push_back(weight);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const OutOfScale& each) { return each.magnitude / each.neighbours; });
  return found;
}

}  // namespace onnxlint::gates
