#include "linter/ranges/half_hazards.h"

#include <optional>

#include "linter/analysis/constants.h"
#include "linter/analysis/execution.h"
#include "linter/ops/traits.h"
#include "linter/ranges/consequences.h"
#include "linter/structure/schedule.h"

namespace onnxlint {
namespace {

// Other data may give results this many times those that were measured.
constexpr double measured_headroom = 2;
// Bounds are loose, so only one that is this many times too large leaves a value as good as unbounded.
constexpr double slack_of_bounds = 16;
// From here on, float16 is off by up to an eighth of a radian.
constexpr double least_blurred_angle = 256;

bool is_part_of_norm(const ValueRange& range) {
  using enum Kinship::Form;
  const Kinship::Form form = range.kinship.form;
  return form == square || form == sum_of_squares || (range.kinship.is_root && (form == norm || form == inverse_norm));
}

std::vector<const Node*> path_to_divisor(const Value* value) {
  return path_to(value, [](const Use& use) {
    const Node& node = *use.node;
    if (node.is("Reciprocal") || (node.is("Div") && use.input == 1)) return ChainStep::found;
    return only_moves(use) || node.is("Add") || has_trait(node, Trait::clamps) ? ChainStep::pass : ChainStep::stop;
  });
}

}  // namespace

class HalfHazards::Finder {
 public:
  explicit Finder(const HalfHazards& owner) : owner_(owner), ranges_(owner.ranges_), inference_(owner.inference_) {}

  [[nodiscard]] std::optional<HalfHazard> at(const Node& node) const {
    if (!node.input(0) || !owner_.counts(node.output(0)) || is_stored_constant(*node.output(0))) return std::nullopt;
    for (const auto find : {&Finder::overflow, &Finder::squares, &Finder::exponential, &Finder::angle, &Finder::phase,
                            &Finder::lost_epsilon}) {
      if (std::optional<HalfHazard> hazard = (this->*find)(node)) return hazard;
    }
    return std::nullopt;
  }

 private:
  using Kind = HalfHazard::Kind;

  [[nodiscard]] bool is_planned() const { return owner_.conversion_ == Conversion::planned; }

  [[nodiscard]] bool harms(const Node& node, double size) const {
    return does_harm(node, size < 0 ? Spoil::negative_infinity : Spoil::positive_infinity, ranges_, inference_);
  }

  [[nodiscard]] std::optional<HalfHazard> overflow(const Node& node) const {
    const ValueRange& result = ranges_.of(node.output(0));
    for (const Value* input : node.inputs) {
      const double size = owner_.excess(input);
      if (size == 0) continue;
      if (!is_stored_constant(*input) || has_trait(node, Trait::clamps)) return std::nullopt;
      return HalfHazard{.node = &node, .size = size, .origin = input};
    }
    if (ranges_.was_seen_to_break(node) && inference_.of(node.output(0)).element == ElementType::float16)
      return seen(node);
    const double size = owner_.excess(node.output(0));
    if (size == 0 || !harms(node, size)) return std::nullopt;
    const Kind kind = size == result.reach.span.extreme() ? Kind::reached : Kind::typical;
    return HalfHazard{
        .kind = kind, .node = &node, .path = path_to_root(node), .size = size, .origin = result.reach.origin};
  }

  [[nodiscard]] std::optional<HalfHazard> seen(const Node& node) const {
    const auto is_mask = [&](const Value* input) { return ranges_.of(input).reach.is_mask; };
    const bool meets_zero = node.is("Div") || node.is("Log") || node.is("Reciprocal");
    // One mask that a negative score tips over the end still shuts out the same positions.
    const bool is_masked = node.is("Add") && std::ranges::count_if(node.inputs, is_mask) == 1;
    if (ranges_.measured(node.output(0))->infinities == 0 || meets_zero || is_masked) return std::nullopt;
    const ValueRange& result = ranges_.of(node.output(0));
    const bool may_be_negative = result.reach.is_mask || (result.bounds.low < 0 && result.reach.span.extreme() < 0);
    if (!harms(node, may_be_negative ? -1 : 1)) return std::nullopt;
    return HalfHazard{.kind = Kind::seen, .node = &node, .path = path_to_root(node)};
  }

  // From squares through their sum to its root. Empty if the node makes no squares, or they go elsewhere.
  [[nodiscard]] std::vector<const Node*> path_to_root(const Node& node) const {
    const bool is_sum = node.is("ReduceSumSquare");
    if (!is_sum && ranges_.of(node.output(0)).kinship.form != Kinship::Form::square) return {};
    const std::vector<const Node*> path = path_to(node.output(0), [&](const Use& use) {
      const Node& next = *use.node;
      const bool is_root = next.is("Sqrt") || (next.is("Pow") && ranges_.of(next.input(1)).bounds.magnitude() == 0.5);
      if (is_root) return ChainStep::found;
      const bool scales =
          (next.is("Mul") || next.is("Div")) && ranges_.of(next.input(use.input == 0 ? 1 : 0)).is_constant;
      const bool passes = has_trait(next, Trait::linear) || next.is("Add") || next.is("Sub") || next.is("Max") ||
                          next.is("Clip") || next.is("Relu");
      return passes || scales || only_moves(use) ? ChainStep::pass : ChainStep::stop;
    });
    const auto sums = [](const Node* each) {
      return has_trait(*each, Trait::reduces | Trait::pools) || each->is("GlobalAveragePool");
    };
    return is_sum || std::ranges::any_of(path, sums) ? path : std::vector<const Node*>();
  }

  [[nodiscard]] std::optional<HalfHazard> squares(const Node& node) const {
    const ValueRange& x = ranges_.of(node.input(0));
    if (x.is_constant || ranges_.measured(node.output(0))) return std::nullopt;
    const std::vector<const Node*> path = path_to_root(node);
    if (path.empty()) return std::nullopt;
    const double limit = std::sqrt(least_half_overflow);
    const auto may_overflow = [&](const Node* each) {
      return each->is("ReduceSum") && owner_.counts(each->output(0)) &&
             ranges_.of(each->output(0)).bounds.high > largest_half;
    };
    const double bound = x.bounds.magnitude();
    if (bound < limit && std::ranges::none_of(path, may_overflow)) return std::nullopt;
    // A norm is there because the size of its input is out of hand. A distance or a magnitude says no such thing.
    const Node& root = *path.back();
    const bool normalizes = ranges_.of(root.input(1)).bounds.is(-0.5) || !path_to_divisor(root.output(0)).empty();
    return HalfHazard{.kind = Kind::squares,
                      .node = &node,
                      .path = path,
                      .size = bound,
                      .is_likely = normalizes && bound >= limit * slack_of_bounds};
  }

  [[nodiscard]] std::optional<HalfHazard> exponential(const Node& node) const {
    if (!node.is("Exp") || ranges_.measured(node.output(0))) return std::nullopt;
    const double bound = ranges_.of(node.input(0)).bounds.high;
    const double limit = std::log(least_half_overflow);
    const std::vector<const Node*> path = path_through_sum_of_exponentials(node);
    if (bound < limit || path.empty() || !harms(node, 1)) return std::nullopt;
    return HalfHazard{
        .kind = Kind::exponential, .node = &node, .path = path, .size = bound, .is_likely = bound >= 4 * limit};
  }

  [[nodiscard]] std::optional<HalfHazard> angle(const Node& node) const {
    if (!node.is("Sin") && !node.is("Cos")) return std::nullopt;
    const ValueRange& argument = ranges_.of(node.input(0));
    const double size = argument.reach.span.magnitude();
    const bool is_large = size >= least_blurred_angle * (is_planned() ? 1 : 8);
    if (!argument.nature.grows && !is_large) return std::nullopt;
    HalfHazard hazard{.kind = Kind::angle, .node = &node, .size = is_large ? size : 0};
    hazard.is_likely = is_large || argument.reach.grounds != Grounds::measured;

    // The angle is at its largest after the last product. Its origin is where it starts to grow.
    const Value* value = node.input(0);
    for (std::size_t steps = 0; steps < 32 && value; ++steps) {
      hazard.origin = value;
      if (!value->producer || !owner_.counts(value)) break;
      // Positions that were cast to float16 are a fault of their own.
      if (!is_planned() && ranges_.of(value).nature.is_position) return std::nullopt;
      const Node& producer = *value->producer;
      if (hazard.node == &node && has_trait(producer, Trait::arithmetic | Trait::layer)) hazard.node = &producer;
      const auto grown =
          std::ranges::find_if(producer.inputs, [&](const Value* each) { return ranges_.of(each).nature.grows; });
      value = grown == producer.inputs.end() ? nullptr : *grown;
    }
    hazard.path = {&node};
    return hazard;
  }

  [[nodiscard]] std::optional<HalfHazard> phase(const Node& node) const {
    const Node* arc_tangent = arc_tangent_of(node, ranges_);
    if (!arc_tangent || !comes_from_spectrum(node.input(1))) return std::nullopt;
    if (!is_planned() && !does_harm(node, Spoil::nan, ranges_, inference_)) return std::nullopt;
    const Measured* measured = ranges_.measured(node.output(0));
    return HalfHazard{
        .kind = Kind::phase, .node = &node, .path = {arc_tangent}, .is_likely = !measured || measured->nans > 0};
  }

  [[nodiscard]] std::optional<HalfHazard> lost_epsilon(const Node& node) const {
    if (!node.is("Add") && !node.is("Max") && !node.is("Clip")) return std::nullopt;
    for (std::size_t i = node.is("Clip") ? 1 : 0; i < 2; ++i) {
      const ValueRange& epsilon = ranges_.of(node.input(i));
      const double size = epsilon.reach.span.low;
      if (!epsilon.is_constant || !epsilon.reach.span.is_point() || !epsilon.reach.origin) continue;
      if (size < 0 || size > greatest_half_underflow ||
          (size == 0 && inference_.of(node.input(i)).element != ElementType::float16))
        continue;
      const ValueRange& guarded = ranges_.of(node.input(1 - i));
      const std::vector<const Node*> path = path_to_victim_of_zero(node.output(0));
      if (path.empty() || guarded.bounds.low > 0) continue;
      const bool was_clear = guarded.reach.grounds == Grounds::measured && guarded.reach.span.low > 0;
      return HalfHazard{.kind = Kind::lost_epsilon,
                        .node = &node,
                        .path = path,
                        .size = size,
                        .origin = epsilon.reach.origin,
                        .is_likely = !was_clear};
    }
    return std::nullopt;
  }

  const HalfHazards& owner_;
  const Ranges& ranges_;
  const Inference& inference_;
};

HalfHazards::HalfHazards(Analyses& analyses, Conversion conversion)
    : ranges_(analyses.get<Ranges>()),
      inference_(analyses.get<Inference>()),
      conversion_(conversion),
      is_claimed_(analyses.model().node_count),
      is_traced_(analyses.model().node_count) {
  const Finder finder(*this);
  const auto& execution = analyses.get<Execution>();
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node* node : analyses.get<Schedule>().order(*graph)) {
      analyses.model().progress->reach(*node);
      if (!execution.affects_results(*node)) continue;
      if (std::optional<HalfHazard> hazard = finder.at(*node)) hazards_.push_back(std::move(*hazard));
    }
  }
}

bool HalfHazards::counts(const Value* value) const {
  const ElementType type = inference_.of(value).element;
  return type == ElementType::float16 || (type == ElementType::float32 && conversion_ == Conversion::planned);
}

double HalfHazards::excess(const Value* value) const {
  if (!counts(value)) return 0;
  const ValueRange& range = ranges_.of(value);
  const bool needs_room =
      conversion_ == Conversion::planned && range.reach.grounds == Grounds::measured && !range.reach.is_mask;
  if (range.reach.span.magnitude() * (needs_room ? measured_headroom : 1) >= least_half_overflow)
    return range.reach.span.extreme();
  // An input of which nothing is said may be small, and be scaled up for that reason.
  const bool is_founded = !range.is_constant && (!range.typical.is_guess || range.typical.layers > 0 ||
                                                 range.typical.size > 1000 * largest_half);
  return is_founded && range.typical.size * (range.typical.layers > 0 ? 2.0 : 1.0) >= least_half_overflow &&
                 range.bounds.magnitude() > largest_half
             ? range.typical.size
             : 0;
}

void HalfHazards::claim(const Node* node, std::vector<const Node*>& nodes) {
  if (!node || is_claimed_[node->id]) return;
  const auto is_counted = [&](const Value* value) { return counts(value); };
  if (std::ranges::none_of(node->inputs, is_counted) && std::ranges::none_of(node->outputs, is_counted)) return;
  is_claimed_[node->id] = true;
  nodes.push_back(node);
}

void HalfHazards::claim_readers_of_large_values(std::vector<const Node*>& nodes, const HalfHazard& hazard) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const bool is_on_path = !hazard.path.empty() && nodes[i] != hazard.path.back() &&
                            (nodes[i] == hazard.node || std::ranges::count(hazard.path, nodes[i]) > 0);
    for (const Value* output : nodes[i]->outputs) {
      if (!output || (!is_on_path && excess(output) == 0 && !is_part_of_norm(ranges_.of(output)))) continue;
      for (const Use& use : output->uses) {
        if (!ignores_elements(*use.node, use.input)) claim(use.node, nodes);
      }
    }
  }
}

void HalfHazards::claim_ancestors(std::vector<const Node*>& nodes, const Node& last) {
  std::vector<const Node*> pending{&last};
  const auto follow = [&](const Value* value) {
    if (!value || !value->producer || is_traced_[value->producer->id]) return;
    is_traced_[value->producer->id] = true;
    pending.push_back(value->producer);
  };
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    claim(&node, nodes);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!ignores_elements(node, i)) follow(node.inputs[i]);
    }
    std::ranges::for_each(node.captures(), follow);
  }
}

std::vector<const Node*> HalfHazards::claim_nodes(const HalfHazard& hazard) {
  std::vector<const Node*> nodes;
  claim(hazard.node, nodes);
  for (const Node* node : hazard.path) claim(node, nodes);
  claim_readers_of_large_values(nodes, hazard);
  // A running sum or a phase magnifies every rounding error that goes into it.
  const bool is_angle = hazard.kind == HalfHazard::Kind::angle;
  const bool grows = is_angle && ranges_.of(hazard.path.back()->input(0)).nature.grows;
  if (grows || hazard.kind == HalfHazard::Kind::phase) claim_ancestors(nodes, *hazard.path.back());
  if (hazard.kind == HalfHazard::Kind::phase) {
    // The signs of both parts choose the quadrant, and are lost if they underflow.
    for (const Value* part : hazard.node->inputs) {
      for (const Use& use : part->uses) claim(use.node, nodes);
    }
  }
  if (is_angle && hazard.path.back()->input(0)) claim(hazard.path.back()->input(0)->producer, nodes);

  // A converter would round the constants of these nodes unless they are named too, and an initializer unless all of
  // its readers are.
  const bool needs_every_digit =
      grows || hazard.kind == HalfHazard::Kind::phase || hazard.kind == HalfHazard::Kind::lost_epsilon;
  for (std::size_t i = 0, count = nodes.size(); i < count && conversion_ == Conversion::planned; ++i) {
    for (const Value* input : nodes[i]->inputs) {
      if (!counts(input) || !is_stored_constant(*input)) continue;
      claim(input->producer, nodes);
      const Reals& held = ranges_.of(input).bounds;
      const bool is_exact = held.is_point() && stored_as(held, ElementType::float16) == held;
      if (!needs_every_digit || input->producer || is_exact || !spared_.insert(input).second) continue;
      for (const Use& use : input->uses) claim(use.node, nodes);
    }
  }
  std::ranges::sort(nodes, {}, &Node::id);
  return nodes;
}

bool has_half_values(Analyses& analyses) {
  const auto& inference = analyses.get<Inference>();
  return std::ranges::any_of(analyses.model().graphs, [&](const Graph* graph) {
    return std::ranges::any_of(
        graph->values, [&](const Value* value) { return inference.of(*value).element == ElementType::float16; });
  });
}

}  // namespace onnxlint
