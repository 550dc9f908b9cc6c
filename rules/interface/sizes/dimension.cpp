#include "rules/interface/sizes/dimension.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "linter/sizes/size_wording.h"

namespace onnxlint::rules {
namespace {

constexpr std::size_t most_limits_shown = 5;
constexpr std::size_t most_steps_shown = 6;
// A node may pin a dimension of each of its inputs, and the evidence for each goes through all of them.
constexpr std::size_t most_inputs_searched = 256;

// The shortest chain of values that takes the symbol from an input to the node.
std::vector<const Value*> way_to(const Condition& condition, const Expr& symbol, const Inference& inference) {
  const Node& node = *condition.node;
  if (node.inputs.size() > most_inputs_searched) return {};
  std::unordered_map<const Value*, const Value*> next;
  std::deque<const Value*> pending;
  const auto enqueue_reads = [&](const Node& reader, const Value* result) {
    reader.for_each_read([&](const Value& read) {
      if (carries(inference.of(read), symbol) && next.emplace(&read, result).second) pending.push_back(&read);
    });
  };
  if (const Value* checked = condition.input ? node.input(*condition.input) : nullptr;
      checked && carries(inference.of(checked), symbol)) {
    next.emplace(pending.emplace_back(checked), nullptr);
  } else {
    enqueue_reads(node, nullptr);
  }
  for (; !pending.empty(); pending.pop_front()) {
    if (pending.front()->producer) {
      enqueue_reads(*pending.front()->producer, pending.front());
      continue;
    }
    std::vector<const Value*> way;
    for (const Value* value = pending.front(); value; value = next[value]) way.push_back(value);
    return way;
  }
  return {};
}

// Follows a size back through the nodes that pass it on.
const Node* maker_of(const Expr& size, const Node& reader, const Inference& pass) {
  const auto holds_it = [&](const Value* value) {
    const auto is_it = [&](const Expr& other) { return other.is(size); };
    return std::ranges::any_of(pass.of(value).shape.value_or(Dims()), is_it) ||
           std::ranges::any_of(pass.of(value).values.value_or(Dims()), is_it);
  };
  std::unordered_set<const Node*> seen;
  for (const Node* node = &reader; node && seen.insert(node).second;) {
    const auto source = std::ranges::find_if(node->inputs, holds_it);
    if (source == node->inputs.end()) return node == &reader ? nullptr : node;
    node = (*source)->producer;
  }
  return nullptr;
}

const Limit* pin_of(const Restriction& restriction, const std::optional<Flag>& flag) {
  const AxisLimits& axis = restriction.scenario->axes[restriction.axis];
  // The branch for a cache takes one token by design, and so does one that is chosen by a sample rate take one length.
  if (!restriction.when.empty() &&
      (restriction.is_only_empty || restriction.sizes().greatest() == 1 || !flag->is_direct))
    return nullptr;
  if (restriction.is_only_empty) return &*axis.conflict;
  if (const Limit* pin = axis.first_pin()) return pin;
  return restriction.sizes().count() == 1 ? &axis.limits.back() : nullptr;
}

}  // namespace

std::vector<Restriction> restrictions_of(Context& context) {
  const auto& accepted = context.get<AcceptedSizes>();
  const std::span<const Scenario> scenarios = accepted.scenarios();
  const auto& inference = context.get<Inference>();
  std::unordered_set<const Node*> faulty;
  for (const Fault& fault : inference.faults()) {
    if (fault.is_certain) faulty.insert(fault.site.node);
  }
  std::vector<Restriction> restrictions;
  for (std::size_t axis = 0; axis < accepted.symbols().size(); ++axis) {
    const bool is_alike =
        scenarios.front().region.sizes[axis] == scenarios.back().region.sizes[axis] &&
        scenarios.front().axes[axis].conflict.has_value() == scenarios.back().axes[axis].conflict.has_value();
    for (const Scenario& scenario : is_alike ? scenarios.first(1) : scenarios) {
      const AxisLimits& own = scenario.axes[axis];
      Restriction restriction{&scenario, axis, is_alike ? "" : scenario.when,
                              AcceptedSizes::runs_only_empty(own, accepted.symbols().size())};
      // `shape-mismatch` reports an axis that takes no size at all.
      if (!restriction.is_only_empty && (own.conflict || own.limits.empty())) continue;
      restriction.pin = pin_of(restriction, inference.results().flag);
      if (restriction.pin && faulty.contains(restriction.pin->demand.condition->node)) continue;
      restrictions.push_back(std::move(restriction));
    }
  }
  return restrictions;
}

bool carries(const Facts& facts, const Expr& symbol) {
  const auto has_it = [&](const Expr& expr) {
    return std::ranges::any_of(symbols_in(expr), [&](const Expr& other) { return other.is(symbol); });
  };
  return std::ranges::any_of(facts.shape.value_or(Dims()), has_it) ||
         std::ranges::any_of(facts.values.value_or(Dims()), has_it);
}

Dimension::Dimension(Context& context, std::size_t axis, const Condition& condition)
    : inference_(context.get<Inference>()),
      origin_(context.get<AcceptedSizes>().symbols()[axis]),
      node_(*condition.node),
      way_(way_to(condition, origin_.symbol, inference_)),
      input_(!way_.empty() && way_.front()->graph == context.model().graph ? way_.front() : origin_.input->value) {}

std::size_t Dimension::axis_in_input() const {
  const Dims dims = inference_.of(input_).shape.value_or(Dims());
  return std::ranges::find_if(dims, [&](const Expr& size) { return size.is(origin_.symbol); }) - dims.begin();
}

std::string_view Dimension::subject() const {
  return origin_.is_named ? (*origin_.input->type->shape)[origin_.axis].name : origin_.input->name;
}

std::string Dimension::which() const {
  return origin_.is_named ? "dimension " + quote(subject()) : fmt::format("axis {}", origin_.axis);
}

void Dimension::note_way(Report& report) const {
  if (way_.size() < 2) return;
  std::vector<std::string> steps;
  for (const Value* value : way_) {
    const Shape shape = inference_.of(*value).shape;
    steps.push_back(fmt::format("{} {}", *value, shape ? shape_text(*shape) : ""));
  }
  if (steps.size() > most_steps_shown) {
    const std::size_t hidden = steps.size() - most_steps_shown + 1;
    steps.erase(steps.begin() + 2, steps.begin() + 1 + static_cast<std::ptrdiff_t>(hidden));
    steps[2] = count_of(hidden, "more value");
  }
  report.note("it gets there through {}", separated(steps, " -> "));
}

void Dimension::mark_way(Report& report) const {
  std::vector<const Node*> nodes;
  for (const Value* value : way_) {
    if (value->producer) nodes.push_back(value->producer);
  }
  nodes.push_back(&node_);
  report.trail(nodes);
}

std::vector<const Node*> makers_of(const Demand& demand) {
  std::vector<const Node*> makers;
  for (const Expr& side : {demand.condition->left, demand.condition->right}) {
    const Node* maker = side.is_symbolic() ? maker_of(side, *demand.condition->node, *demand.pass) : nullptr;
    if (maker && std::ranges::count(makers, maker) == 0) makers.push_back(maker);
  }
  return makers;
}

void note_limits(Report& report, Context& context, const Restriction& restriction, const Limit* except) {
  const auto& accepted = context.get<AcceptedSizes>();
  std::size_t shown = 0;
  for (const Limit& limit : restriction.limits()) {
    if (&limit != except && shown++ < most_limits_shown)
      report.note("{}", example_text(accepted, *restriction.scenario, restriction.axis, limit));
  }
  std::vector<std::string> equals;
  for (const Link& link : restriction.scenario->links) {
    if (link.heir == restriction.axis) equals.push_back(quote(accepted.name_of(link.tied)));
  }
  if (!equals.empty()) report.note("the same goes for {}, which must equal it", listed(equals));
  if (std::ranges::any_of(restriction.limits(), &Limit::takes_ties_as_equal))
    report.note("this is for calls in which the dimensions that broadcast against each other are equal");
}

}  // namespace onnxlint::rules
