#include "rules/interface/sizes/contract_dims.h"

#include <set>

#include "linter/sizes/size_law.h"
#include "linter/sizes/size_wording.h"
#include "rules/interface/sizes/stated_sizes.h"
#include "rules/listing.h"

namespace onnxlint::rules {
namespace {

// Of the other dimensions, where a node ties several together.
constexpr std::size_t most_choices = 2048;
constexpr std::string_view mend_or_narrow =
    "mend the export, or narrow `dims` in the contract and have the callers keep to it";

SizeSet as_set(const ExpectedSizes& stated) {
  if (stated.step > SizeSet::longest_period) return SizeSet::of(stated.min);
  return SizeSet::from(stated.min, stated.max, stated.step);
}

const Fault* first_certain(const Inference& inference) {
  const auto found = std::ranges::find_if(inference.faults(), &Fault::is_certain);
  return found == inference.faults().end() ? nullptr : &*found;
}

class DimsCheck {
 public:
  explicit DimsCheck(Context& context) : context_(context), accepted_(context.get<AcceptedSizes>()), stated_(context) {
    for (std::size_t axis = 0; axis < accepted_.symbols().size(); ++axis) {
      if (!stated_.of(axis)) continue;
      axes_.push_back(axis);
      if (stated_.of(axis)->step > SizeSet::longest_period)
        unchecked_ = "a step is so long that only the ends were tried";
    }
  }

  void run() {
    for (const ExpectedSizes* stated : stated_.unmatched()) report_unmatched(*stated);
    // A model that runs nowhere has its finding already.
    if (axes_.empty() || first_certain(context_.get<Inference>())) return;
    for (const Scenario& scenario : accepted_.scenarios()) {
      for (const std::size_t axis : axes_) check_axis(scenario, axis);
      for (const Link& link : scenario.links) check_link(scenario, link);
    }
    if (reported_.empty() && !fails_at(&DimsCheck::least) && !fails_at(&DimsCheck::greatest)) report_unchecked();
  }

 private:
  static std::int64_t least(const ExpectedSizes& stated) { return stated.min; }
  static std::int64_t greatest(const ExpectedSizes& stated) { return stated.max.value_or(stated.min); }

  void report_unmatched(const ExpectedSizes& stated) {
    std::vector<std::string> names;
    for (std::size_t axis = 0; axis < accepted_.symbols().size(); ++axis)
      names.push_back(quote(accepted_.name_of(axis)));
    context_
        .report(*context_.model().graph, "the contract gives sizes for {}, but the model has no such dynamic dimension",
                quote(stated.name))
        .note("{}", names.empty() ? "all its sizes are fixed" : "it has " + listed(names, "and", 12))
        .subject(stated.name)
        .gist("no such dimension")
        .help("export it as a dynamic axis of that name, or correct `dims` in the contract");
  }

  // The calls that the contract promises. What it is silent on is as small as it can be.
  [[nodiscard]] Region promised(const Scenario& scenario) const {
    Region region{.stand_ins = scenario.region.stand_ins};
    for (const std::int64_t size : scenario.region.corner()) region.sizes.push_back(SizeSet::of(size));
    for (const std::size_t axis : axes_) {
      const std::size_t own = region.stand_ins[axis].lone_axis().value_or(axis);
      const SizeSet sizes = as_set(*stated_.of(axis));
      if ((own == axis || !stated_.of(own)) && !sizes.is_empty()) region.sizes[own] = sizes;
    }
    return region;
  }

  void check_axis(const Scenario& scenario, std::size_t axis) {
    const std::size_t source = AcceptedSizes::holder_of(scenario, axis);
    const std::optional<std::int64_t> size = (as_set(*stated_.of(axis)) - scenario.region.sizes[source]).at_least(1);
    const std::vector<Limit>& limits = scenario.axes[source].limits;
    const auto limit =
        std::ranges::find_if(limits, [&](const Limit& each) { return !each.allowed.has(size.value_or(0)); });
    if (!size || limit == limits.end()) return;
    Point point = limit->others.empty() ? scenario.region.corner() : limit->others;
    point[source] = point[axis] = *size;
    report_failure(
        scenario, limit->demand, point, {axis},
        fmt::format("{} must be {}", quote(accepted_.name_of(axis)), SizeLaw(scenario.region.sizes[source])));
  }

  void check_link(const Scenario& scenario, const Link& link) {
    const std::vector<std::size_t> axes = link.demand.constraint.axes();
    Region region = promised(scenario);
    if (link.kind == Link::Kind::tie) {
      // Callers know that the inputs must agree. But the height and the width of one input are each theirs to choose.
      const auto is_own_choice = [&](std::size_t axis) {
        return stated_.of(axis) && accepted_.symbols()[axis].input == accepted_.symbols()[link.tied].input;
      };
      if (!std::ranges::all_of(axes, is_own_choice)) return;
      region.stand_ins = Region::everything(region.sizes.size()).stand_ins;
      for (const std::size_t axis : axes) region.sizes[axis] = as_set(*stated_.of(axis));
    }
    const auto is_stated = [&](std::size_t axis) { return stated_.of(axis) != nullptr; };
    if (std::ranges::none_of(axes, is_stated)) return;
    const Region::Search search = region.find_failure(link.demand.constraint, most_choices);
    if (!search.failure) {
      if (!search.is_exhaustive && link.kind != Link::Kind::bounded_sum)
        unchecked_ = link_text(accepted_, link) + ", which was tried at a sample of the sizes";
    } else if (link.kind == Link::Kind::bounded_sum || std::ranges::all_of(axes, is_stated)) {
      report_failure(scenario, link.demand, *search.failure, axes, link_text(accepted_, link));
    }
  }

  void report_failure(const Scenario& scenario, const Demand& demand, const Point& point,
                      const std::vector<std::size_t>& axes, const std::string& law) {
    const std::string subject = accepted_.name_of(axes.front());
    if (!reported_.insert(subject).second) return;
    // With the other dimensions left open, inference may not see what it does when they have sizes.
    std::vector<std::size_t> sized = demand.constraint.axes();
    sized.insert(sized.end(), axes.begin(), axes.end());
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      if (scenario.region.stand_ins[axis].lone_axis() != axis) sized.push_back(axis);
    }
    Point whole = scenario.region.completed(point);
    for (const std::size_t axis : axes) whole[axis] = point[axis];
    const bool is_certain = first_certain(Inference(context_.analyses(), accepted_.given(whole, sized))) != nullptr;
    Report report = context_.report(
        *demand.condition->node, "the model does not run if {}{}, which the contract allows",
        point_text(accepted_, point, axes), is_certain || scenario.when.empty() ? "" : ", " + scenario.when);
    report.note("{}", refusal_text(demand, point))
        .note("{}", law)
        .subject(subject)
        .gist("{:?}", law)
        .help("{}", mend_or_narrow);
    if (!is_certain) report.lower_to(Severity::warning);
  }

  // Inference with numbers sees faults that the solver does not, such as those of an empty input.
  bool fails_at(std::int64_t (*end_of)(const ExpectedSizes&)) {
    const Region& region = accepted_.scenarios().front().region;
    Point point = region.corner();
    std::vector<std::size_t> free;
    for (const std::size_t axis : axes_) {
      const std::size_t own = region.stand_ins[axis].lone_axis().value_or(axis);
      if (region.stand_ins[own].lone_axis() != own || (own != axis && stated_.of(own))) continue;
      point[own] = end_of(*stated_.of(axis));
      free.push_back(own);
    }
    std::vector<std::size_t> sized;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const auto is_free = [&](std::size_t source) { return std::ranges::count(free, source) > 0; };
      if (std::ranges::all_of(region.stand_ins[axis].axes(), is_free)) sized.push_back(axis);
    }
    const Inference trial(context_.analyses(), accepted_.given(region.completed(point), sized));
    const Fault* fault = first_certain(trial);
    if (const Node* blind = fault ? nullptr : first_blind_node(context_.model(), trial))
      unchecked_ = fmt::format("inference cannot tell the shapes after {}", *blind);
    if (!fault || free.empty()) return false;
    context_
        .report(fault->site, "the model does not run if {}, which the contract allows",
                point_text(accepted_, point, free))
        .note("{}", fault->message)
        .subject(accepted_.name_of(free.front()))
        .help("{}", mend_or_narrow);
    return true;
  }

  void report_unchecked() {
    if (unchecked_.empty()) return;
    context_.report(*context_.model().graph, "the sizes in the contract's `dims` were not checked in full")
        .note("{}", unchecked_)
        .subject("dims")
        .lower_to(Severity::note)
        .help("run the model at the least and the greatest of them");
  }

  Context& context_;
  const AcceptedSizes& accepted_;
  StatedSizes stated_;
  std::vector<std::size_t> axes_;
  std::set<std::string> reported_;
  std::string unchecked_;
};

}  // namespace

void check_contract_dims(Context& context) {
  if (context.contract().dims) DimsCheck(context).run();
}

}  // namespace onnxlint::rules
