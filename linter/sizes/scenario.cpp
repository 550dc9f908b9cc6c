#include "linter/sizes/scenario.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

namespace onnxlint {
namespace {

// In steps of formulas, beside what each demand may take anyway.
constexpr std::size_t most_work = 20'000'000;
constexpr std::size_t work_for_each_demand = 64;
// Real models have a few dozen demands on several axes, and a handful of links.
constexpr std::size_t most_joint_demands = 400;
constexpr std::size_t most_relations = 8;
constexpr std::size_t most_joint_axes = 8;
constexpr std::size_t longest_stand_in = 64;

class Intersection {
 public:
  explicit Intersection(Scenario& scenario) : scenario_(scenario), region_(scenario.region) {}

  void run() {
    std::vector<Demand> joint = narrow_single_axes();
    for (Demand& demand : joint) drop_idle_guard(demand.constraint);
    for (const Relation relation : {Relation::equal, Relation::broadcast})
      std::erase_if(joint, [&](const Demand& demand) { return demand.constraint.relation == relation && tie(demand); });
    std::set<Constraint> seen;
    for (const Demand& demand : joint) {
      const Constraint constraint = demand.constraint.in_terms_of(region_.stand_ins);
      if (region_.relations.size() >= most_relations) {
        scenario_.is_partial = true;
      } else if (seen.insert(constraint).second) {
        join({.condition = demand.condition, .constraint = constraint, .pass = demand.pass}, demand);
      }
    }
    std::ranges::for_each(scenario_.axes, drop_implied);
  }

 private:
  // Returns the other demands.
  std::vector<Demand> narrow_single_axes() {
    std::vector<Demand> joint;
    const Point ones = region_.corner();
    std::size_t work = 0;
    for (const Demand& demand : scenario_.demands) {
      const Constraint& constraint = demand.constraint;
      const std::vector<std::size_t> axes = constraint.axes();
      if (axes.empty()) {
        scenario_.has_fault = scenario_.has_fault || !constraint.holds_at(ones);
        continue;
      }
      const bool has_time = work < most_work + (work_for_each_demand * scenario_.demands.size());
      Solution solution = axes.size() == 1 && has_time ? solve(constraint, axes[0], ones) : Solution{.is_exact = false};
      work += solution.sizes_tried * (constraint.left.steps.size() + constraint.right.steps.size());
      if (solution.is_exact) {
        narrow(axes[0], {.demand = demand, .allowed = std::move(solution.sizes)});
      } else if (has_time && solution.sizes_tried < SizeSet::longest_period && axes.size() <= most_joint_axes &&
                 joint.size() < most_joint_demands) {
        joint.push_back(demand);
      } else {
        scenario_.is_partial = true;
      }
    }
    return joint;
  }

  // The sizes that would take another branch may all be refused by now.
  void drop_idle_guard(Constraint& constraint) const {
    const Formula one = Formula::of_number(1);
    if (constraint.guard != one &&
        !region_.find_failure({Relation::at_most, one, constraint.guard}, usual_choices).failure)
      constraint.guard = one;
  }

  void narrow(std::size_t axis, Limit limit) {
    AxisLimits& own = scenario_.axes[axis];
    if (own.conflict || limit.allowed.is_everything()) return;
    limit.refused = region_.sizes[axis] - limit.allowed;
    if (limit.refused.is_empty()) return;
    if (SizeSet left = region_.sizes[axis] & limit.allowed; !left.is_empty()) {
      region_.sizes[axis] = std::move(left);
      // A stack of layers raises a minimum again and again.
      if (!own.limits.empty() && (limit.allowed - own.limits.back().allowed).is_empty() &&
          limit.allowed == SizeSet::from(*limit.allowed.at_least(1))) {
        own.limits.pop_back();
      }
      own.limits.push_back(std::move(limit));
    } else if (!limit.takes_ties_as_equal) {
      own.conflict = std::move(limit);
    }
  }

  static void drop_implied(AxisLimits& axis) {
    SizeSet by_later;
    std::vector<Limit> kept;
    const Limit* const pin = axis.first_pin();
    for (Limit& limit : axis.limits | std::views::reverse) {
      if (&limit != pin && (by_later - limit.allowed).is_empty()) continue;
      by_later = by_later & limit.allowed;
      kept.push_back(std::move(limit));
    }
    axis.limits.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
  }

  // Returns whether the demand says what one axis is, in terms of others.
  bool tie(const Demand& demand) {
    if (!demand.as_tie || !demand.as_tie->is_known() || demand.constraint.guard != Formula::of_number(1)) return false;
    const Constraint constraint = demand.as_tie->in_terms_of(region_.stand_ins);
    if (constraint.left == constraint.right) return true;
    const bool is_left = constraint.left.lone_axis() > constraint.right.lone_axis();
    const std::optional<std::size_t> axis = (is_left ? constraint.left : constraint.right).lone_axis();
    const Formula& size = is_left ? constraint.right : constraint.left;
    const std::vector<std::size_t> sources = size.axes();
    const auto is_extreme = [](const Formula::Step& step) { return step.operation >= Formula::Operation::min; };
    if (!axis || sources.empty() || std::ranges::binary_search(sources, *axis) ||
        std::ranges::any_of(size.steps, is_extreme))
      return false;
    const bool is_loose = constraint.relation == Relation::broadcast;
    const auto is_one = [&](std::size_t each) { return region_.sizes[each].greatest() == 1; };
    if (is_loose && (is_one(*axis) || (size.lone_axis() && is_one(sources[0])))) return true;

    std::vector<Formula> change = Region::everything(region_.sizes.size()).stand_ins;
    change[*axis] = size;
    std::vector<Formula> stand_ins = region_.stand_ins;
    for (Formula& stand_in : stand_ins) stand_in = stand_in.in_terms_of(change);
    if (std::ranges::any_of(stand_ins, [](const Formula& each) { return each.steps.size() > longest_stand_in; }))
      return false;
    region_.stand_ins = std::move(stand_ins);
    scenario_.links.push_back({.demand = demand, .kind = Link::Kind::tie, .tied = *axis});
    if (is_loose) {
      loose_.insert(*axis);
    } else if (size.lone_axis()) {
      // The axis that it equals takes its limits over, so that they are stated once.
      scenario_.links.back().heir = sources[0];
      for (Limit& limit : std::exchange(scenario_.axes[*axis].limits, {})) {
        limit.demand.constraint = limit.demand.constraint.in_terms_of(change);
        narrow(sources[0], std::move(limit));
      }
    }
    return true;
  }

  // `demand` is `original` in terms of the axes that are themselves.
  void join(const Demand& demand, const Demand& original) {
    std::optional<Point> failure = region_.find_failure(demand.constraint, usual_choices).failure;
    if (!failure) return;
    const auto is_loose = [&](std::size_t axis) { return loose_.contains(axis); };
    const std::vector<std::size_t> axes = demand.constraint.axes();
    if (const std::optional<Region> box = as_box(demand.constraint, axes)) {
      for (const std::size_t axis : axes) {
        narrow(axis, {.demand = demand,
                      .allowed = solve(demand.constraint, axis, box->corner()).sizes,
                      .others = box->corner(),
                      .takes_ties_as_equal = std::ranges::any_of(original.constraint.axes(), is_loose)});
      }
      return;
    }
    const std::optional<std::int64_t> most = bound_of_sum(demand.constraint, axes);
    scenario_.links.push_back({.demand = demand,
                               .kind = most ? Link::Kind::bounded_sum : Link::Kind::other,
                               .most = most.value_or(0),
                               .sure_step = most ? 0 : sure_step(demand.constraint, axes),
                               .failure = std::move(*failure)});
    region_.relations.push_back(demand.constraint);
  }

  // The region within which it holds, if that is a condition on each axis alone, as `h*w == (h//2*2)*(w//2*2)` is.
  [[nodiscard]] std::optional<Region> as_box(const Constraint& constraint, const std::vector<std::size_t>& axes) const {
    Region box = region_;
    bool is_box = true;
    const auto line_at = [&](std::size_t axis, const Point& point) {
      const Solution solution = solve(constraint, axis, point);
      is_box = is_box && solution.is_exact;
      return solution.sizes & region_.sizes[axis];
    };
    for (const std::size_t axis : axes) {
      bool is_found = false;
      region_.for_each_choice(all_but(axes, axis), usual_choices, [&](const Point& point) {
        if (is_found || !is_box) return;
        box.sizes[axis] = line_at(axis, point);
        is_found = !box.sizes[axis].is_empty();
      });
      if (!is_found) return std::nullopt;
    }
    for (const std::size_t axis : axes) {
      const std::vector<std::size_t> others = all_but(axes, axis);
      const auto verify = [&](const Point& point) {
        if (!is_box) return;
        const bool is_inside =
            std::ranges::all_of(others, [&](std::size_t each) { return box.sizes[each].has(point[each]); });
        const SizeSet line = line_at(axis, point);
        is_box = is_box && (is_inside ? line == box.sizes[axis] : line.is_empty());
      };
      region_.for_each_choice(others, usual_choices, verify);
      box.for_each_choice(others, usual_choices, verify);
    }
    return is_box ? std::optional(std::move(box)) : std::nullopt;
  }

  // The bound, if the constraint comes to `past + seq <= bound`. A size of 1 that broadcasts may get past it.
  [[nodiscard]] std::optional<std::int64_t> bound_of_sum(const Constraint& constraint,
                                                         const std::vector<std::size_t>& axes) const {
    constexpr std::size_t fewest_witnesses = 3;
    std::set<std::int64_t> bounds;
    for (const std::size_t axis : axes) {
      std::set<std::int64_t> rests;
      region_.for_each_choice(all_but(axes, axis), usual_choices, [&](const Point& point) {
        const SizeSet line = solve(constraint, axis, point).sizes;
        if (line.greatest().value_or(0) <= 1) return;
        std::int64_t rest = 0;
        for (const std::size_t other : all_but(axes, axis)) rest += point[other];
        bounds.insert(line.count() == line.greatest() ? rest + line.count() : 0);
        rests.insert(rest);
      });
      if (bounds.size() == 1 && *bounds.begin() > 0 && rests.size() >= fewest_witnesses) return *bounds.begin();
      bounds.clear();
    }
    return std::nullopt;
  }

  // A `-1` in a reshaping to windows hides a remainder at some sizes, so no law is exact. But the usual one is safe.
  [[nodiscard]] std::int64_t sure_step(const Constraint& constraint, const std::vector<std::size_t>& axes) const {
    std::int64_t step = 1;
    for (const Formula* side : {&constraint.left, &constraint.right}) {
      for (std::size_t at = 1; at < side->steps.size() && step <= SizeSet::longest_period; ++at) {
        const auto [operation, divisor] = side->steps[at - 1];
        if (side->steps[at].operation == Formula::Operation::divide && operation == Formula::Operation::number &&
            divisor > 0)
          step = std::lcm(step, std::min(divisor, SizeSet::longest_period + 1));
      }
    }
    if (step == 1 || step > SizeSet::longest_period) return 0;
    Region multiples = region_;
    for (const std::size_t axis : axes) {
      multiples.sizes[axis] = multiples.sizes[axis] & SizeSet::from(step, {}, step);
      if (multiples.sizes[axis].is_empty()) return 0;
    }
    return multiples.find_failure(constraint, usual_choices).failure ? 0 : step;
  }

  Scenario& scenario_;
  Region& region_;
  std::set<std::size_t> loose_;  // The axes whose stand-ins hold only as far as broadcasting goes.
};

}  // namespace

const Limit* AxisLimits::first_pin() const {
  const auto found = std::ranges::find_if(limits, [](const Limit& limit) {
    return limit.allowed.is_finite() && limit.demand.condition->pinned().is_known();
  });
  return found == limits.end() ? nullptr : &*found;
}

Scenario::Scenario(std::string when_text, std::size_t axis_count, std::vector<Demand> all_demands)
    : when(std::move(when_text)),
      demands(std::move(all_demands)),
      region(Region::everything(axis_count)),
      axes(axis_count) {
  Intersection(*this).run();
}

}  // namespace onnxlint
