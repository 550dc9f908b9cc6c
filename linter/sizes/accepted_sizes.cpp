#include "linter/sizes/accepted_sizes.h"

#include <array>
#include <map>
#include <set>

#include "linter/model/wording.h"
#include "linter/sizes/balance.h"
#include "linter/sizes/size_law.h"
#include "linter/structure/shortfalls.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// Each is one more inference. The sizes that lead down the other courses are taken to run.
constexpr std::size_t most_courses = 8;

std::string flag_text(const Flag& flag, bool setting) {
  if (flag.is_direct) return fmt::format("when {} is {}", *flag.input, setting);
  return fmt::format("when {} chooses `{}_branch` of {}", *flag.input, setting ? "then" : "else", *flag.node);
}

}  // namespace

AcceptedSizes::AcceptedSizes(Analyses& analyses) : inference_(analyses.get<Inference>()) {
  const InferenceResults& results = inference_.results();
  const std::size_t axis_count = symbols().size();
  for (std::size_t axis = 0; axis < axis_count; ++axis) names_.add(name_of(axis), Formula::of_axis(axis));
  if (axis_count == 0 || !results.needs_course) {
    scenarios_.emplace_back("", axis_count, demands_of(inference_));
  } else if (!results.flag) {
    scenarios_.emplace_back("", axis_count, explore(analyses, false));
  } else {
    for (const bool setting : {false, true})
      scenarios_.emplace_back(flag_text(*results.flag, setting), axis_count, explore(analyses, setting));
  }
  if (std::ranges::any_of(scenarios_, &Scenario::is_partial))
    analyses.get<Shortfalls>().add("sizes",
                                   "some conditions on dynamic sizes, which are too many or too irregular to solve");
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    for (const Scenario& scenario : scenarios_) find_fault(analyses, scenario, axis);
  }
}

std::vector<Demand> AcceptedSizes::demands_of(const Inference& pass) const {
  std::vector<Demand> demands;
  for (const Condition& condition : pass.conditions()) {
    Constraint constraint{condition.relation, formula_of(condition.left), formula_of(condition.right),
                          formula_of(condition.guard)};
    if (!constraint.is_known()) continue;
    Demand& demand =
        demands.emplace_back(Demand{.condition = &condition, .constraint = std::move(constraint), .pass = &pass});
    const bool equates = condition.relation == Relation::equal || condition.relation == Relation::broadcast;
    if (!equates || !condition.left.is_symbolic() || !condition.right.is_symbolic()) continue;
    const auto [left, right] = balanced_sides(condition);
    demand.as_tie = {condition.relation, formula_of(left), formula_of(right)};
  }
  return demands;
}

// Follows each course through the branches that sizes choose. What all of them demand needs no guard.
std::vector<Demand> AcceptedSizes::explore(Analyses& analyses, bool flag) {
  std::deque<std::vector<bool>> pending(1);
  std::vector<Demand> found;
  std::map<Constraint, std::set<std::size_t>> courses_with;
  const auto unguarded = [](const Constraint& each) { return Constraint{each.relation, each.left, each.right}; };
  std::size_t courses = 0;
  for (; !pending.empty() && courses < most_courses; ++courses, pending.pop_front()) {
    const Inference& pass = passes_.emplace_back(analyses, Course{flag, pending.front()});
    for (Demand& demand : demands_of(pass)) {
      courses_with[unguarded(demand.constraint)].insert(courses);
      found.push_back(std::move(demand));
    }
    for (std::size_t fork = pending.front().size(); fork < pass.results().forks.size(); ++fork) {
      std::vector<bool> turns = pending.front();
      turns.resize(fork);
      turns.push_back(true);
      pending.push_back(std::move(turns));
    }
  }
  if (courses == 1) return found;
  std::set<Constraint> seen;
  std::vector<Demand> demands;
  for (Demand& demand : found) {
    Constraint plain = unguarded(demand.constraint);
    if (pending.empty() && !plain.axes().empty() && courses_with.at(plain).size() == courses)
      demand.constraint = std::move(plain);
    if (seen.insert(demand.constraint).second) demands.push_back(std::move(demand));
  }
  return demands;
}

bool AcceptedSizes::is_declared(const Link& link) const {
  if (link.kind == Link::Kind::tie) return names_.read(name_of(link.tied)).lone_axis() != link.tied;
  const Region named = Region::everything(symbols().size());
  std::vector<Formula> meanings = named.stand_ins;
  for (const std::size_t axis : link.demand.constraint.axes()) {
    if (Formula meaning = names_.read(name_of(axis)); meaning.is_known()) meanings[axis] = std::move(meaning);
  }
  return meanings != named.stand_ins &&
         !named.find_failure(link.demand.constraint.in_terms_of(meanings), usual_choices).failure;
}

bool AcceptedSizes::runs_only_empty(const AxisLimits& axis, std::size_t axis_count) {
  const Point zeros(axis_count);
  const auto holds = [&](const Limit& limit) { return limit.demand.constraint.holds_at(zeros); };
  return axis.conflict && axis.conflict->demand.condition->pinned().is_known() && holds(*axis.conflict) &&
         std::ranges::all_of(axis.limits, holds);
}

void AcceptedSizes::find_fault(Analyses& analyses, const Scenario& scenario, std::size_t axis) {
  const AxisLimits& own = scenario.axes[axis];
  if (!own.conflict || runs_only_empty(own, symbols().size())) return;
  const Node& node = *own.conflict->demand.condition->node;
  const auto is_here = [&](const Fault& fault) { return fault.site.node == &node; };
  if (std::ranges::any_of(inference_.faults(), is_here) || std::ranges::any_of(faults_, is_here)) return;

  const std::string name = quote(name_of(axis));
  std::string message = fmt::format("{} runs at no size of {}", node, name);
  if (!own.conflict->allowed.is_empty()) {
    const auto nodes = mapped(own.limits, [](const Limit& limit) { return in_words(*limit.demand.condition->node); });
    message = fmt::format(
        "{} needs {} to be {}, but {} it to be {}", node, name, SizeLaw(own.conflict->allowed),
        nodes.empty() ? "other nodes need" : listed(nodes, "and", 2) + (nodes.size() == 1 ? " needs" : " need"),
        SizeLaw(scenario.region.sizes[axis]));
  }
  Fault fault = Fault(FaultKind::shape, node, std::move(message))
                    .help("no size satisfies both: the two parts of the graph were made for different inputs");
  const auto has_conflict = [&](const Scenario& each) { return each.axes[axis].conflict.has_value(); };
  if (!std::ranges::all_of(scenarios_, has_conflict)) {
    fault = std::move(fault).note("this is so {}", scenario.when).tolerated();
  } else if (symbols()[axis].is_shared) {
    fault =
        std::move(fault).note("this takes dimensions of the same name to be equal, as the standard says").tolerated();
  } else if (faults_.size() < most_courses) {
    // An error is worth a second opinion.
    const Inference trial(analyses, given(scenario.region.corner(), std::array{axis}));
    fault.is_certain = std::ranges::any_of(trial.faults(), &Fault::is_certain);
  }
  faults_.push_back(std::move(fault));
}

std::size_t AcceptedSizes::holder_of(const Scenario& scenario, std::size_t axis) {
  for (const Link& link : scenario.links) {
    if (link.kind == Link::Kind::tie && link.tied == axis && link.heir) axis = *link.heir;
  }
  return axis;
}

SizeSet AcceptedSizes::sizes_of(std::size_t axis) const {
  SizeSet sizes = SizeSet::repeating("0");
  for (const Scenario& scenario : scenarios_) {
    const std::size_t holder = holder_of(scenario, axis);
    if (!scenario.has_fault && !scenario.axes[holder].conflict) sizes = sizes | scenario.region.sizes[holder];
  }
  return sizes;
}

GivenSizes AcceptedSizes::given(const Point& point, std::span<const std::size_t> axes) const {
  return {.dimensions =
              mapped(axes, [&](std::size_t axis) { return GivenSizes::Dimension{name_of(axis), point[axis]}; })};
}

const Node* first_blind_node(const Model& model, const Inference& inference) {
  const auto is_blind = [&](const Value* output) {
    if (!output || output->uses.empty()) return false;
    const Facts& facts = inference.of(*output);
    return !facts.shape || !std::ranges::all_of(*facts.shape, &Expr::is_explicit);
  };
  for (const Graph* graph : model.graphs) {
    // A function's values hold what all its calls share, and what it cannot tell shows in their results.
    if (graph->function || graph->role == GraphRole::training || !inference.is_reachable(*graph)) continue;
    for (const Node& node : graph->nodes) {
      if (std::ranges::any_of(node.outputs, is_blind)) return &node;
    }
  }
  return nullptr;
}

}  // namespace onnxlint
