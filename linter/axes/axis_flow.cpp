#include "linter/axes/axis_flow.h"

#include <algorithm>
#include <utility>

#include "linter/axes/step.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

using Kind = Placement::Kind;
using Pattern = Placement::Pattern;

Placement lost_at(const Node& node) { return {.kind = Kind::unknown, .origin = &node}; }

std::vector<Expr> counts_of(std::span<const InputAxis> inputs, const Inference& inference) {
  constexpr std::size_t most_names = 8;
  std::vector<Expr> counts;
  for (const auto& [input, axis] : inputs) {
    const Expr& count = (*inference.of(input->value).shape)[axis];
    if (counts.size() < most_names && std::ranges::none_of(counts, [&](const Expr& each) { return each.is(count); }))
      counts.push_back(count);
  }
  return counts;
}

// Whether the input says how large the result is, or where to cut, rather than what is in it.
bool is_setting(const Operands& operands, std::size_t input) {
  const Node& node = operands.node();
  if (node.is("Range") || node.is("ConstantOfShape")) return true;
  const bool takes_data = has_trait(node, Trait::broadcasts | Trait::looks_up | Trait::layer) || node.is("Concat");
  return input > 0 && !takes_data && (!is_float(operands.facts(input).element) || has_trait(node, Trait::resizes));
}

// Taking off the greatest of all scores changes no softmax.
bool only_steadies_softmax(const Node& node, const Placement& operand) {
  const auto exponentiates = [](const Use& use) { return use.node->is("Exp") || has_trait(*use.node, Trait::softmax); };
  return node.is("Sub") && operand.origin->is("ReduceMax") && node.output(0) && !node.output(0)->is_output &&
         std::ranges::all_of(node.output(0)->uses, exponentiates);
}

}  // namespace

AxisFlow::AxisFlow(Analyses& analyses, const Inference& inference, std::vector<InputAxis> inputs)
    : Dataflow(analyses, {.kind = Kind::unknown}),
      inference_(inference),
      definitions_(analyses.get<Definitions>()),
      inputs_(std::move(inputs)),
      samples_(counts_of(inputs_, inference)),
      rules_(analyses.model().operators.size()) {
  for (const Operator* op : analyses.model().operators) {
    if (!definitions_.of(*op).is_tolerated() || definitions_.of(*op).standing == Standing::local_function) continue;
    rules_[op->id] = axis_rule_of(*op);
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    // Late inputs share a bit.
    const auto bit = static_cast<std::uint16_t>(1U << std::min<std::size_t>(i, 15));
    set(inputs_[i].first->value,
        {.kind = Kind::along, .axis = static_cast<std::uint8_t>(inputs_[i].second), .sources = bit});
  }
  walk(*analyses.model().graph);
}

bool AxisFlow::is_apart(const Value* value) const {
  const Placement& placement = of(value);
  return placement.is(Kind::absent) ||
         (placement.is(Kind::along) && placement.laps == 0 && placement.pattern <= Pattern::repeated);
}

Placement AxisFlow::source(const Value& value) {
  const Dims dims = Operands::dims_of(inference_.of(value));
  const auto having = std::ranges::count_if(dims, [&](const Expr& size) { return samples_.is_in(size); });
  const bool is_followed = value.input && of(&value).is(Kind::along);
  if (value.is_redefined || having > (is_followed ? 1 : 0)) return {.kind = Kind::unknown};
  return is_followed ? of(&value) : Placement();
}

Placement AxisFlow::join(const Placement& a, const Placement& b) {
  if (a == b) return a;
  if (a.kind >= Kind::picked || b.kind >= Kind::picked) return a.kind >= b.kind ? a : b;
  if (a.kind != b.kind || a.axis != b.axis || a.laps != b.laps) return {.kind = Kind::unknown};
  Placement both = a;
  both.sources |= b.sources;
  both.pattern = std::max(a.pattern, b.pattern);
  if (both.pattern == Pattern::position && a.pattern != b.pattern) both.pattern = Pattern::numbered;
  return both;
}

bool AxisFlow::widen(Placement& carried, const Placement& next, std::size_t /*round*/) {
  const Placement before = std::exchange(carried, join(carried, next));
  return carried != before;
}

Placement AxisFlow::pass(const Passage& passage) {
  if (passage.kind == Passage::Kind::whole && !passage.from && !passage.or_from) return {};
  Placement placement = Dataflow::pass(passage);
  if (passage.kind == Passage::Kind::whole || placement.is(Kind::absent) || placement.kind >= Kind::picked) {
    // Sizes are told apart by their values, which may be lost on the way.
    return placement.is(Kind::sized) && !inference_.of(passage.to).values ? Placement{.kind = Kind::unknown}
                                                                          : placement;
  }
  const bool is_slice = passage.kind == Passage::Kind::slice;
  const auto rank = inference_.of(is_slice ? passage.from : passage.to).rank();
  const auto axis = Operands::from_front(passage.axis, static_cast<int>(rank.value_or(0)));
  if (!axis || placement.is(Kind::sized) || (is_slice && *axis == placement.axis)) return {.kind = Kind::unknown};
  if (*axis <= placement.axis) placement.axis += is_slice ? -1 : 1;
  return placement;
}

bool AxisFlow::enters(const Node& node, const Graph& graph) const {
  if (node.is("Scan")) return definitions_.version(node) >= 9;
  const auto condition = node.is("If") ? inference_.integers(node.input(0)) : std::nullopt;
  return !condition || condition->size() != 1 || (condition->front() != 0) == (graph.attribute == "then_branch");
}

void AxisFlow::enter(const Crossing& crossing) {
  Dataflow::enter(crossing);
  // A loop's counter and condition are judged on the way out.
  for (const Passage& passage : crossing.passages) {
    if (crossing.node.is("Loop") && passage.kind == Passage::Kind::opaque && !passage.from) set(passage.to, {});
  }
}

void AxisFlow::leave(const Crossing& crossing) {
  const bool is_steered =
      std::ranges::any_of(crossing.deciders, [&](const Value* decider) { return !of(decider).is(Kind::absent); });
  for (const Passage& passage : crossing.passages) {
    const Placement placement = is_steered ? lost_at(crossing.node) : pass(passage);
    is_followed_throughout_ = is_followed_throughout_ && placement.kind < Kind::picked;
    set(passage.to, placement);
  }
}

void AxisFlow::set_outputs(const Node& node, const Placement& placement) {
  for (const Value* output : node.outputs) set(output, placement);
}

// Arithmetic on sizes is judged by what inference makes of it.
std::optional<Placement> AxisFlow::as_sizes(const Node& node, Kind worst) const {
  const Facts& result = inference_.of(node.output(0));
  const bool measures = node.is("Shape") || node.is("Size");
  if (!result.values || node.outputs.size() != 1) return measures ? std::optional(lost_at(node)) : std::nullopt;
  const bool follows = std::ranges::any_of(*result.values, [&](const Expr& size) { return samples_.is_in(size); });
  const Placement placement{.kind = follows ? Kind::sized : Kind::absent};
  if (std::ranges::all_of(*result.values, &Expr::is_explicit)) return placement;
  // A size without a name is taken to have nothing to do with the samples, so theirs must have one.
  const bool is_known = std::ranges::all_of(*result.values, &Expr::is_known);
  if (measures) {
    const Placement& from = of(node.input(0));
    const Dims dims = Operands::dims_of(inference_.of(node.input(0)));
    const bool is_named =
        from.is(Kind::along) && from.axis < dims.size() && samples_.rows_each(dims[from.axis]).is_known();
    return (is_named && (is_known || node.is("Shape"))) || from.is(Kind::sized) ? placement : lost_at(node);
  }
  if (worst != Kind::sized) return std::nullopt;
  const bool only_moves = has_trait(node, Trait::rearranges) || node.is("Concat") ||
                          (node.is("Gather") && inference_.integers(node.input(1))) ||
                          (node.is("Cast") && result.element == ElementType::int64);
  return is_known || only_moves ? placement : lost_at(node);
}

Placement AxisFlow::after_regrouping(const Operands& operands, Placement placement) const {
  const Node& node = operands.node();
  if (has_trait(node, Trait::selects | Trait::reduces | Trait::recurrent | Trait::attends) || node.is("Transpose"))
    placement.is_intact = false;
  if (!placement.is_intact || rules_[node.op->id].follow != follow::reshape) return placement;
  // Where the first Reshape is undone, what lay between may have worked within each sample.
  const bool is_undone =
      regroup(samples_.laps(placement.laps), samples_.counts().front(), operands.result_dims()).has_value();
  return is_undone ? lost_at(node) : placement;
}

// Some input is picked, unknown or mixed, and so the operator's own function has nothing to say.
Placement AxisFlow::after_trouble(const Operands& operands) const {
  const Node& node = operands.node();
  if (!rules_[node.op->id].follow) return lost_at(node);
  Placement worst;
  bool has_samples = false;
  for (std::size_t input = 0; input < node.inputs.size(); ++input) {
    if (!node.inputs[input] || (ignores_elements(node, input) && input > 0)) continue;
    Placement each = of(node.inputs[input]);
    has_samples = has_samples || each.holds_samples();
    if (each.is(Kind::mixed) && (is_setting(operands, input) || only_steadies_softmax(node, each)))
      each = lost_at(node);
    if (each.is(Kind::picked) && is_setting(operands, input)) each = lost_at(node);
    const bool is_earlier =
        each.kind == worst.kind && each.origin && worst.origin && each.origin->id < worst.origin->id;
    if (each.kind > worst.kind || is_earlier) worst = each;
  }
  if (worst.is(Kind::picked) && has_samples && has_trait(node, Trait::arithmetic | Trait::layer))
    return {.kind = Kind::mixed, .meeting = Meeting::borrowed, .origin = worst.origin};
  if (worst.kind < Kind::picked) return lost_at(node);
  return worst.meeting == Meeting::regrouped ? after_regrouping(operands, worst) : worst;
}

void AxisFlow::apply_rule(const Operands& operands) {
  const Node& node = operands.node();
  const AxisRule& rule = rules_[node.op->id];
  const bool is_open =
      node.graph->function && rule.follow != follow::each_element &&
      std::ranges::any_of(node.attributes, [](const Attribute& each) { return !each.reference.empty(); });
  Step step(operands, *this, samples_);
  if (rule.follow && !is_open && !node.outputs.empty()) rule.follow(step, rule.inputs);
  step.finish();
  for (std::size_t output = 0; output < node.outputs.size(); ++output) set(node.outputs[output], step.result(output));
  const bool pins =
      rule.follow == follow::reshape && step.result(0).pattern == Pattern::numbered && step.result(0).holds_samples();
  if (step.result(0).kind >= Kind::picked || pins) {
    is_followed_throughout_ = false;
  } else if (step.in(0).holds_samples()) {
    is_batch_of_a_layer_ = is_batch_of_a_layer_ || has_trait(node, Trait::convolves | Trait::recurrent);
    if (!node.op->type.starts_with("DynamicQuantize")) return;
    shared_scales_.push_back(&node);
    for (std::size_t output = 1; node.is("DynamicQuantizeLinear") && output < node.outputs.size(); ++output)
      set(node.outputs[output], {});
  }
}

void AxisFlow::transfer(const Node& node) {
  Kind worst = Kind::absent;
  node.for_each_read([&](const Value& value) { worst = std::max(worst, of(&value).kind); });
  if (worst == Kind::absent) return set_outputs(node, {});
  if (!node.captures().empty()) {
    is_followed_throughout_ = false;
    return set_outputs(node, lost_at(node));
  }
  if (const std::optional<Placement> sizes = as_sizes(node, worst)) return set_outputs(node, *sizes);
  const Operands operands(node, inference_, definitions_);
  worst >= Kind::picked ? set_outputs(node, after_trouble(operands)) : apply_rule(operands);
}

}  // namespace onnxlint::axes
