#include "linter/ranges/precision_plan.h"

#include <unordered_set>

#include "linter/model/wording.h"
#include "linter/ranges/half_hazards.h"
#include "linter/ranges/premises.h"

namespace onnxlint {
namespace {

PrecisionPlan::Group group_for(const HalfHazard& hazard, const Ranges& ranges) {
  using enum HalfHazard::Kind;
  const Node& node = *hazard.node;
  const Reached& reach = ranges.of(node.output(0)).reach;
  switch (hazard.kind) {
    case squares:
      return {"squares", fmt::format("a norm sums squares that nothing keeps below 65504, first at {}", node)};
    case exponential:
      return {"exponential", fmt::format("exponentials are summed, and overflow above 11.09, first at {}", node)};
    case angle:
      return {"angle",
              fmt::format(
                  "the argument of {} {}, and magnifies the rounding of all that goes into it", *hazard.path.back(),
                  hazard.size > 0 ? fmt::format("reaches {:g}", hazard.size) : "grows with the length of the input")};
    case phase:
      return {"phase",
              fmt::format("{} takes the phase of a spectrum, which in quiet bins is all rounding error", node)};
    case lost_epsilon:
      return {"epsilon", fmt::format("a guard of {:g} would be 0, first at {}", hazard.size, node)};
    case typical:
      return {"overflow",
              fmt::format("results are too large, first at {}, whose usual size is about {:.2g}", node, hazard.size)};
    case seen:
      return {"overflow", fmt::format("results were measured to be infinite, first at {}", node)};
    case reached:
      break;
  }
  if (reach.is_mask || ranges.of(hazard.origin).reach.is_mask)
    return {"mask", fmt::format("a mask of {:g} would be -inf, first at {}", hazard.size, node)};
  const bool is_measured = reach.grounds == Grounds::measured;
  return {hazard.path.empty() ? "overflow" : "squares",
          fmt::format("{} too large{}, first at {} with {:g}",
                      hazard.path.empty() ? "values are" : "the squares in a norm are",
                      is_measured ? ", or nearly so, on the measured data" : "", node, hazard.size)};
}

}  // namespace

PrecisionPlan plan_precision(Analyses& analyses) {
  const Measurements* measured = analyses.get<Premises>().measured;
  PrecisionPlan plan{.node_count = analyses.model().node_count,
                     .measured_runs = measured ? measured->runs : 0,
                     .is_converted = has_half_values(analyses)};
  HalfHazards hazards(analyses, Conversion::planned);
  std::unordered_set<std::string_view> listed_names;
  for (const HalfHazard& hazard : hazards.all()) {
    const std::vector<const Node*> nodes = hazards.claim_nodes(hazard);
    if (nodes.empty()) continue;
    PrecisionPlan::Group fresh = group_for(hazard, analyses.get<Ranges>());
    const auto known = std::ranges::find(plan.groups, fresh.cause, &PrecisionPlan::Group::cause);
    PrecisionPlan::Group& group = known == plan.groups.end() ? plan.groups.emplace_back(std::move(fresh)) : *known;
    for (const Node* node : nodes) {
      if (node->name.empty()) {
        plan.unnamed.emplace_back(node->label());
      } else if (listed_names.insert(node->name).second) {
        group.nodes.emplace_back(node->name);
      }
    }
  }
  return plan;
}

}  // namespace onnxlint
