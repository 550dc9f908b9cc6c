#include "linter/gates/trace.h"

#include <ranges>
#include <tuple>

#include "linter/gates/leaning.h"
#include "linter/gates/lineage.h"
#include "linter/ops/traits.h"
#include "linter/structure/dataflow.h"
#include "linter/structure/shortfalls.h"
#include "linter/text/mapped.h"

namespace onnxlint::gates {
namespace {

using Source = Operand::Source;

// Of the operands of a node, the greatest is the main one.
auto standing(const Signal* x) {
  const bool is_aside = x->is_dormant() || x->surges() || (x->is_patch && x->is_bent);
  return std::tuple(!is_aside, x->is_learned() && !x->is_flat(), x->is_learned(), !x->is_patch, x->weights,
                    !x->is_tested, x->share, x->is_flat() ? x->lean->fired.bits : 0);
}

Join::Effect effect_of(const Operation& operation, const Signal& side) {
  using enum Join::Effect;
  const bool is_index =
      operation.role == Role::lookup || operation.role == Role::select || operation.node.is("SequenceAt");
  if (operation.role == Role::choose) return operation.operand(0).signal == &side || side.is_flat() ? chooses : writes;
  if (is_index) return chooses;
  if (operation.role == Role::multiply || operation.role == Role::divide) return scales;
  if (operation.role == Role::add || operation.role == Role::subtract) return shifts;
  return operation.role == Role::concat || has_trait(operation.node, Trait::recurrent | Trait::attends) ? feeds
                                                                                                        : writes;
}

}  // namespace

class Trace::Flow final : public Dataflow<Operand> {
 public:
  Flow(Analyses& analyses, const Gauge& gauge, Trace& trace)
      : Dataflow(analyses, {}),
        gauge_(gauge),
        trace_(trace),
        roles_(mapped(analyses.model().operators, [](const Operator* op) { return role_of(*op); })) {}

 protected:
  Operand source(const Value& value) override {
    if (value.is_initializer()) return {.constant = &value};
    Signal& signal = add({.value = &value, .input = &value});
    signal.line = {.subject = &signal, .view = &signal};
    return {.source = Source::data, .signal = &signal};
  }

  // `leave` knows what chooses between the two, and does the rest.
  Operand join(const Operand& a, const Operand& b) override { return b.source > a.source ? b : a; }

  // A second round lets a verdict that one round reaches act in the next, and shows what is counted. It replaces the
  // first, in which a decoder still takes its start token for data.
  bool widen(Operand& carried, const Operand& next, std::size_t round) override {
    if (round > 1) return false;
    carried = next;
    trace_.joins_.resize(open_.back().second);
    return true;
  }

  // A guess at what a parameter gets finds more gates than none.
  Operand pass(const Passage& passage) override {
    if (!passage.from) return {.source = passage.kind == Passage::Kind::opaque ? Source::counter : Source::constant};
    Operand operand = of(passage.from);
    if (passage.kind != Passage::Kind::slice || !operand.signal || !passage.to) return operand;
    const Signal& whole = *operand.signal;
    Signal& part = derive(*passage.to->graph->owner, *passage.to, whole, std::array{&whole});
    part.moves = true;
    part.share *= std::min(gauge_.count(passage.to).value_or(1) / gauge_.count(passage.from).value_or(1), 1.0F);
    return {.source = Source::data, .signal = &part};
  }

  void enter(const Crossing& crossing) override {
    if (open_.empty() || open_.back().first != &crossing.node) open_.emplace_back(&crossing.node, trace_.joins_.size());
    Dataflow::enter(crossing);
  }

  void transfer(const Node& node) override {
    const Role role = roles_[node.op->id];
    take(role == Role::cast ? node.inputs.first(std::min<std::size_t>(node.inputs.size(), 1)) : node.inputs);
    const Value* first = node.first_output();
    for (const Value* output : node.outputs) {
      // A node with very many inputs and outputs must not cost their product.
      const bool is_wide = output != first && node.inputs.size() > most_operands_for_each_output;
      if (output) set(output, is_wide ? of(first) : compute(node, role, *output));
    }
  }

  void leave(const Crossing& crossing) override {
    open_.pop_back();
    if (crossing.is_call) return Dataflow::leave(crossing);
    const bool is_branch = crossing.node.is("If");
    for (const Passage& passage : crossing.passages) {
      std::vector<const Value*> values(crossing.deciders.begin(), crossing.deciders.end());
      values.resize(std::min(values.size(), most_operands_for_each_output));
      // What a loop was given has passed through its body.
      if (is_branch || !passage.or_from) values.push_back(passage.from);
      values.push_back(passage.or_from);
      if (is_branch && values.size() == 3 && passage.from && passage.from->graph->attribute == "else_branch")
        std::swap(values[1], values[2]);
      take(values);
      set(passage.to, is_branch || data_.size() != 1 ? compute(crossing.node, Role::choose, *passage.to)
                                                     : carry_out(crossing.node, *passage.to));
    }
  }

 private:
  static constexpr std::size_t most_operands_for_each_output = 16;

  Signal& add(Signal signal) {
    signal.id = static_cast<std::uint32_t>(trace_.signals_.size());
    return trace_.signals_.emplace_back(std::move(signal));
  }

  Signal& derive(const Node& node, const Value& value, const Signal& parent, std::span<const Signal* const> operands) {
    Signal& signal = add(parent);
    std::tie(signal.node, signal.value, signal.parent) = std::tuple(&node, &value, &parent);
    signal.first_operand = static_cast<std::uint32_t>(trace_.operands_.size());
    signal.operand_count = static_cast<std::uint32_t>(operands.size());
    trace_.operands_.insert(trace_.operands_.end(), operands.begin(), operands.end());
    return signal;
  }

  void take(std::span<const Value* const> values) {
    operands_.clear();
    data_.clear();
    for (const Value* value : values) {
      const Signal* signal = operands_.emplace_back(of(value)).signal;
      const bool is_repeated = data_.size() <= most_operands_for_each_output && std::ranges::count(data_, signal) > 0;
      if (signal && !is_repeated) data_.push_back(signal);
    }
  }

  Operand carry_out(const Node& loop, const Value& output) {
    constexpr float usual_rounds = 4;
    Signal& result = derive(loop, output, *data_.front(), data_);
    result.moves = false;
    result.line = {.subject = &result, .view = &result};
    if (result.lean) {
      const std::optional<double> rounds = loop.is("Loop") ? gauge_.number(of(loop.input(0)).constant) : std::nullopt;
      Lean lean = after_rounds(*result.lean, static_cast<float>(std::min(rounds.value_or(usual_rounds), 1e6)));
      lean.is_per_sample = lean.is_per_sample || gauge_.count(&output).value_or(1) <= 1;
      result.lean = std::make_shared<const Lean>(std::move(lean));
    }
    return {.source = Source::data, .signal = &result};
  }

  [[nodiscard]] Operand without_data(const Node& node, Role role, const Value& output) const {
    Source source = is_random(node) || role == Role::shape ? Source::size : Source::constant;
    if (role != Role::shape) {
      for (const Operand& operand : operands_) source = std::max(source, operand.source);
    }
    const bool keeps = role == Role::copy || role == Role::cast || role == Role::select || role == Role::lookup;
    const Value* first = operands_.empty() ? nullptr : operands_.front().constant;
    // A key keeps its name if it is only reshaped, or if a loop takes it apart.
    if (keeps && first && (source != Source::constant || role == Role::copy || role == Role::cast))
      return {.constant = first};
    if (source == Source::size && node.is("ConstantOfShape")) return {.constant = &output};
    return {.source = source, .constant = source == Source::constant ? &output : nullptr};
  }

  Operand compute(const Node& node, Role role, const Value& output) {
    // How many places `NonZero` found is data.
    const bool counts = !data_.empty() && data_.front()->is_flat() && data_.front()->node->is("NonZero");
    if (data_.empty() || (role == Role::shape && !counts)) return without_data(node, role, output);

    const Operation operation{node, role, operands_, data_, output};
    const Signal& main = **std::ranges::max_element(data_, {}, standing);
    Signal& result = derive(node, output, main, data_);
    result.lean.reset();
    inherit(operation, gauge_, result);
    // What a side path does to a learned value is judged where they join, and the result is learned like any other.
    const bool is_joined = data_.size() > 1 && main.is_learned() &&
                           (!main.lean || (!main.is_dormant() && std::ranges::any_of(data_, &Signal::is_dormant)));
    if (std::optional<Lean> lean = is_joined ? std::nullopt : lean_of(operation, result, gauge_)) {
      result.is_tested = result.is_tested || (lean->is_flat && (role == Role::hard_step || role == Role::cast));
      result.lean = std::make_shared<const Lean>(std::move(*lean));
    }
    if (data_.size() > 1 && (!result.lean || !main.lean)) note_joins(operation, result);
    return {.source = Source::data, .signal = &result};
  }

  void note_joins(const Operation& operation, const Signal& result) {
    const Signal& main = *result.parent;
    const bool is_two_way = operation.node.is("Where") || operation.node.is("If");
    const auto learned_elsewhere = [&](const Signal* x) {
      return x->is_learned() && !x->is_flat() && x->last_layer != main.last_layer;
    };
    const bool routes = operation.role == Role::choose && std::ranges::any_of(operation.data, learned_elsewhere);
    for (const Signal* side : operation.data) {
      if (side == &main) continue;
      Join join{&result, side, &main, effect_of(operation, *side), {}, routes};
      if (is_two_way && side->is_flat() && operation.operand(0).signal == side) {
        join.offered = operation.operand(side->lean->fired.value.is(0) ? 2 : 1);
        const Operand usual = operation.operand(side->lean->fired.value.is(0) ? 1 : 2);
        // Which way a threshold on a score fires is not known.
        if (usual.constant && !side->is_dormant()) join.offered = usual;
      } else if (has_trait(operation.node, Trait::fills) && operation.operand(2).constant) {
        join.offered = operation.operand(2);
      }
      trace_.joins_.push_back(join);
    }
  }

  const Gauge& gauge_;
  Trace& trace_;
  std::vector<Role> roles_;  // By operator id.
  std::vector<Operand> operands_;
  std::vector<const Signal*> data_;
  // The nodes whose graphs the walk is in, each with the number of joins before it.
  std::vector<std::pair<const Node*, std::size_t>> open_;
};

Trace::Trace(Analyses& analyses, const Gauge& gauge) {
  const Graph& graph = *analyses.model().graph;
  Flow flow(analyses, gauge, *this);
  flow.walk(graph);
  if (flow.has_skipped_calls())
    analyses.get<Shortfalls>().add("gates", "the hidden triggers in calls that nest too deep or expand too far");
  follow_back(graph, flow, gauge);
}

void Trace::follow_back(const Graph& graph, const Flow& flow, const Gauge& gauge) {
  fates_.resize(signals_.size());
  for (const ValueInfo& output : graph.outputs) {
    const Signal* signal = flow.of(output.value).signal;
    if (!signal || fates_[signal->id].output) continue;
    results_.push_back(signal);
    fates_[signal->id] = {.output = &output, .is_main = signal->is_learned() && !signal->is_dormant()};
  }
  for (const Signal& signal : signals_ | std::views::reverse) {
    const Fate fate = fates_[signal.id];
    if (!fate.output || !signal.parent) continue;
    const bool is_layer = signal.layers > signal.parent->layers;
    if (fate.is_main) fates_[signal.parent->id].is_main = true;
    for (const Signal* operand : operands_of(signal)) {
      Fate& earlier = fates_[operand->id];
      // A way without a layer is preferred, since nothing weighs what takes it.
      const bool meets_layer = is_layer || fate.meets_layer;
      if (!earlier.output || (earlier.next && earlier.meets_layer && !meets_layer))
        std::tie(earlier.next, earlier.output, earlier.meets_layer) = std::tuple(&signal, fate.output, meets_layer);
      if (operand->is_learned() || operand->is_tested) continue;
      // What joins learned features is one of them, unless it has an element for each position as a mask has.
      const bool is_feature =
          signal.is_learned() && (signal.node->is("Concat") ||
                                  (has_trait(*signal.node, Trait::arithmetic) && gauge.count(operand->input) <= 1));
      if (is_layer || is_feature || fate.is_read_by_layers) earlier.is_read_by_layers = true;
    }
  }
}

}  // namespace onnxlint::gates
