#include "linter/sizes/size_wording.h"

#include <map>
#include <set>

#include "linter/model/wording.h"
#include "linter/shapes/input_sizes.h"
#include "linter/sizes/balance.h"
#include "linter/sizes/size_law.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

constexpr std::size_t longest_formula_shown = 48;

std::string side_text(const Expr& side) { return side.number() ? in_words(side) : quote(in_words(side)); }

}  // namespace

std::string point_text(const AcceptedSizes& sizes, const Point& point, std::span<const std::size_t> axes) {
  return listed(
      mapped(axes, [&](std::size_t axis) { return fmt::format("{} is {}", quote(sizes.name_of(axis)), point[axis]); }));
}

std::string refusal_text(const Demand& demand, const Point& point) {
  const Condition& condition = *demand.condition;
  const Node& node = *condition.node;
  const std::int64_t left = demand.constraint.left.at(point).value_or(0);
  const std::int64_t right = demand.constraint.right.at(point).value_or(0);
  switch (condition.relation) {
    case Relation::equal:
      return fmt::format("{} needs the sizes {} and {} to be equal", node, left, right);
    case Relation::broadcast:
      return fmt::format("{} cannot broadcast the sizes {} and {}", node, left, right);
    case Relation::multiple:
      return fmt::format("{} cannot divide {} into parts of {}", node, left, right);
    default:
      if (condition.need.empty()) return fmt::format("an `If` takes the branch after which {} fails", node);
      const Value* input = node.input(condition.input.value_or(0));
      return fmt::format(
          "{} {}", node,
          fmt::format(fmt::runtime(condition.need), left, right, input ? in_words(*input) : "its input"));
  }
}

std::string example_text(const AcceptedSizes& sizes, const Scenario& scenario, std::size_t axis, const Limit& limit) {
  Point point = limit.others.empty() ? Point(scenario.axes.size()) : limit.others;
  const std::int64_t least = SizeLaw(scenario.region.sizes[axis]).least;
  point[axis] = limit.refused.at_least(least).value_or(limit.refused.at_most(least).value_or(1));
  return fmt::format("if {}, {}", point_text(sizes, point, limit.demand.constraint.axes()),
                     refusal_text(limit.demand, point));
}

std::string link_text(const AcceptedSizes& sizes, const Link& link) {
  const Condition& condition = *link.demand.condition;
  const auto names = mapped(link.demand.constraint.axes(), [&](std::size_t axis) { return sizes.name_of(axis); });
  if (link.kind == Link::Kind::bounded_sum)
    return fmt::format("{} must be at most {}", listed(mapped(names, quote), "plus"), link.most);
  if (link.sure_step > 0) {
    return fmt::format("{} {} only at some sizes, such as the multiples of {}", listed(mapped(names, quote)),
                       names.size() == 1 ? "runs" : "run", link.sure_step);
  }
  const auto [left, right] = balanced_sides(condition);
  const bool is_swapped =
      left.number() || (link.kind == Link::Kind::tie && sizes.formula_of(right).lone_axis() == link.tied);
  const std::string subject = side_text(is_swapped ? right : left);
  const std::string other = side_text(is_swapped ? left : right);
  if (subject.size() + other.size() > 2 * longest_formula_shown ||
      link.demand.constraint.guard != Formula::of_number(1))
    return listed(mapped(names, quote)) + (names.size() == 1 ? " runs at some sizes only" : " must suit each other");
  switch (condition.relation) {
    case Relation::equal:
      return fmt::format("{} must equal {}", subject, other);
    case Relation::broadcast:
      return fmt::format("{} must equal {} (unless a size of 1 broadcasts)", subject, other);
    case Relation::multiple:
      return fmt::format("{} must {} {}", subject, is_swapped ? "divide" : "be a multiple of", other);
    default:
      return fmt::format("{} must be at {} {}", subject, is_swapped ? "least" : "most", other);
  }
}

std::vector<StatedLink> links_of(const AcceptedSizes& sizes) {
  std::map<std::string, std::set<const Scenario*>> scenarios_with;
  std::vector<StatedLink> links;
  for (const Scenario& scenario : sizes.scenarios()) {
    for (const Link& link : scenario.links) {
      std::string text = link_text(sizes, link);
      std::set<const Scenario*>& scenarios = scenarios_with[text];
      if (scenarios.empty()) links.push_back({&link, std::move(text)});
      scenarios.insert(&scenario);
    }
  }
  for (StatedLink& each : links) {
    const std::set<const Scenario*>& scenarios = scenarios_with[each.text];
    if (scenarios.size() < sizes.scenarios().size()) each.text += ", " + (*scenarios.begin())->when;
  }
  return links;
}

std::string unmet_laws(Analyses& analyses) {
  const Model& model = analyses.model();
  const auto& sizes = analyses.get<AcceptedSizes>();
  std::vector<std::string> laws;
  for (std::size_t axis = 0; axis < sizes.symbols().size(); ++axis) {
    const InputSymbol& symbol = sizes.symbols()[axis];
    const std::optional<std::int64_t> size = given_size(*model.graph, model.given_sizes, *symbol.input, symbol.axis);
    const SizeSet accepted = sizes.sizes_of(axis);
    if (!size || accepted.is_everything() || accepted.is_empty() || accepted.has(*size)) continue;
    const SizeLaw law(accepted);
    laws.push_back(fmt::format("{} must be {}", quote(sizes.name_of(axis)), law));
    if (law.step == 1) continue;
    std::vector<std::string> nearest;
    for (const auto near : {accepted.at_most(*size), accepted.at_least(*size)}) {
      if (near) nearest.push_back(std::to_string(*near));
    }
    laws.back() += fmt::format(": use {}", listed(nearest, "or"));
  }
  return separated(laws, "; ");
}

std::string failure_at_given_sizes(const Model& model) {
  if (model.given_sizes.empty()) return {};
  Analyses analyses(model);
  const std::span<const Fault> faults = inference_at_given_sizes(analyses).faults();
  const auto fault = std::ranges::find_if(faults, &Fault::is_certain);
  if (fault == faults.end()) return {};
  const std::string laws = unmet_laws(analyses);
  return fmt::format("does not run at these sizes: {}{}{}", fault->message, laws.empty() ? "" : "; ", laws);
}

}  // namespace onnxlint
