#include "rules/security/gates/gates.h"

#include <array>
#include <unordered_set>

#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/structure/dataflow.h"
#include "linter/structure/shortfalls.h"
#include "rules/security/gates/probing.h"

namespace onnxlint::rules::gates {
namespace {

bool is_learned(const Signal* signal) { return signal && signal->source == Source::learned; }

void drop_override(Signal& signal) { signal = {.layer = signal.layer, .source = Source::learned}; }

// `a * k + b * (1 - k)` is a choice between two layers' results, as `Where` would be.
bool are_routed(const Signal& a, const Signal& b) {
  return a.override && b.override && a.override != b.override && a.probe.test == b.probe.test && a.layer != b.layer &&
         strength_of(a.probe, true) == Strength::none;
}

// Whether a weighted sum of an input stays one: nothing is rounded, saturated or mixed in that could make it hit a
// number in the ordinary course.
bool keeps_sum(const Operation& operation, const Inference& inference) {
  using enum Role;
  const auto varies = [](const Signal* operand) { return operand && operand->source >= Source::raw; };
  if (std::ranges::count_if(operation.operands, varies) != 1) return false;
  if (operation.role == cast) return is_float(inference.of(operation.output).element);
  constexpr std::array roles{layer, lookup,    select, copy,     all,      any,   sum,
                             norm,  magnitude, add,    subtract, multiply, divide};
  if (operation.role == lookup && !varies(operation.operands.front())) return false;
  return std::ranges::count(roles, operation.role) > 0 || operation.node.is("Relu") || operation.node.is("Neg");
}

Signal merge_learned(std::span<const Signal* const> operands) {
  std::optional<Signal> merged;
  for (const Signal* operand : operands) {
    if (!is_learned(operand)) continue;
    const Node* layer = merged && merged->layer->id > operand->layer->id ? merged->layer : operand->layer;
    if (merged && are_routed(*merged, *operand)) {
      drop_override(*merged);
    } else if (!merged || operand->strength > merged->strength) {
      merged = *operand;
    }
    merged->layer = layer;
  }
  return *merged;
}

class Tracer final : public Dataflow<Signal> {
 public:
  Tracer(Context& context, std::vector<Role> roles)
      : Dataflow(context, {}), context_(context), probing_(context), roles_(std::move(roles)) {}

  std::vector<Gate> find() {
    const Graph& graph = *context_.model().graph;
    walk(graph);
    if (has_skipped_calls()) {
      context_.get<Shortfalls>().add("gates", "the hidden triggers in calls that nest too deep or expand too far");
    }
    std::vector<Gate> gates;
    std::unordered_set<const Node*> tests;
    for (const ValueInfo& output : graph.outputs) {
      const Signal& signal = of(output.value);
      if (!is_learned(&signal) || !signal.override) continue;
      // An input that no layer reads is there to steer, as a mask or a setting is.
      const bool is_password = signal.strength == Strength::strong && signal.probe.is_aggregated;
      if (!data_inputs_.contains(signal.probe.input) && !is_password) continue;
      // "Is there any padding?" chooses whether to apply the mask that the same test makes.
      if (masks_.contains(signal.probe.test) && !signal.probe.is_part && !signal.probe.has_payload) continue;
      if (!tests.insert(signal.probe.test).second) continue;
      gates.push_back({signal.probe, signal.override, &output, path_to(signal)});
    }
    return gates;
  }

 protected:
  Signal source(const Value& value) override {
    return value.is_initializer() ? Signal{.constant = &value} : probing_.of_input(value);
  }

  // Without a test that chooses between them, the one that has come further. `leave` knows the test.
  Signal join(const Signal& a, const Signal& b) override { return b.source > a.source ? b : a; }

  // A second round lets a verdict that one round reaches act in the next.
  bool widen(Signal& carried, const Signal& next, std::size_t round) override {
    if (round == 1) carried = next;
    return round == 1;
  }

  // A guess at what a parameter gets finds more gates than none.
  Signal pass(const Passage& passage) override {
    if (passage.kind != Passage::Kind::opaque) return Dataflow::pass(passage);
    return passage.from ? of(passage.from) : Signal{.source = Source::raw};
  }

  void transfer(const Node& node) override {
    take_operands(node.inputs);
    for (const Value* output : node.outputs) compute(node, operands_, output);
  }

  void leave(const Crossing& crossing) override {
    if (crossing.is_call) {
      Dataflow::leave(crossing);
      return;
    }
    for (const Passage& passage : crossing.passages) {
      // What decides, and what it decides between.
      take_operands(crossing.deciders);
      for (const Value* result : {passage.from, passage.or_from}) {
        if (result) operands_.push_back(&of(result));
      }
      compute(crossing.node, operands_, passage.to);
    }
  }

 private:
  struct Step {
    const Node* node = nullptr;
    std::uint32_t previous = 0;
  };

  [[nodiscard]] std::vector<const Node*> path_to(const Signal& signal) const {
    std::vector<const Node*> path;
    for (std::uint32_t at = signal.trail; at != 0; at = steps_[at].previous) path.push_back(steps_[at].node);
    std::ranges::reverse(path);
    return path;
  }

  void take_operands(std::span<const Value* const> values) {
    operands_.clear();
    for (const Value* value : values) operands_.push_back(value ? &of(value) : nullptr);
  }

  void compute(const Node& node, std::span<const Signal* const> operands, const Value* output) {
    if (!output) return;
    const Role role = roles_[node.op->id];
    if (role == Role::cast) operands = operands.first(std::min<std::size_t>(operands.size(), 1));
    Signal result = evaluate({node, role, operands, *output});
    if (result.probe.input) {
      steps_.push_back({&node, result.trail});
      result.trail = static_cast<std::uint32_t>(steps_.size() - 1);
    }
    set(output, result);
  }

  Signal evaluate(const Operation& operation) {
    Source source = Source::constant;
    for (const Signal* operand : operation.operands) source = std::max(source, operand ? operand->source : source);
    const Signal* first = operation.operands.empty() ? nullptr : operation.operands.front();
    const bool copies = operation.role == Role::copy || operation.role == Role::cast;
    if (operation.role == Role::shape) return {.source = Source::shape};
    if (first && copies && first->source <= Source::shape)
      return {.constant = first->constant, .source = std::min(source, Source::shape)};
    if (source <= Source::shape) {
      if (is_random(operation.node)) return {.source = Source::raw};
      return {.constant = is_stored_constant(operation.output) ? &operation.output : nullptr, .source = source};
    }
    note_scalar_features(operation);
    if (source == Source::learned) return act_on_learned(operation);
    return is_layer(operation) ? enter_layer(operation) : probing_.apply(operation);
  }

  // An input of one number is data once it is joined or computed with other data.
  void note_scalar_features(const Operation& operation) {
    using enum Role;
    if (operation.role != concat && operation.role != add && operation.role != multiply) return;
    const auto is_data = [](const Signal* operand) {
      return is_learned(operand) || (operand && operand->probe.is_of_data() && !operand->probe.test);
    };
    if (std::ranges::none_of(operation.operands, is_data)) return;
    for (const Signal* operand : operation.operands) {
      if (operand && operand->probe.is_scalar && !operand->probe.test) data_inputs_.insert(operand->probe.input);
    }
  }

  [[nodiscard]] bool is_layer(const Operation& operation) const {
    const auto is_matrix = [&](const Value* value) {
      return value && of(value).source == Source::constant &&
             context_.get<Inference>().of(value).rank().value_or(2) >= 2;
    };
    switch (operation.role) {
      case Role::predictor:
        return true;
      case Role::layer:
        return fixed_operand(operation) != nullptr;
      case Role::custom:
        return std::ranges::any_of(operation.node.inputs, is_matrix);
      case Role::lookup:
        return is_matrix(operation.node.input(0));
      default:
        return false;
    }
  }

  Signal enter_layer(const Operation& operation) {
    Signal data = probing_.apply({operation.node, Role::other, operation.operands, operation.output});
    Probe& probe = data.probe;
    if (operation.role == Role::layer && !probe.test && probing_.picks_elements(operation)) {
      probe.is_part = probe.is_aggregated = true;
      return data;
    }
    if (probe.is_comparison && probe.is_per_sample && !probe.replaces_input && !probe.is_scalar) {
      probe.has_payload = probe.is_soft = true;  // The verdict picks a row of a table.
      return data;
    }
    for (const Signal* operand : operation.operands) {
      if (operand) data_inputs_.insert(operand->probe.input);
    }
    data.layer = &operation.node;
    data.source = Source::learned;
    if (probe.replaces_input) {
      data.strength = Strength::strong;
    } else if (operation.role == Role::layer && probe.is_of_data() && !probe.test) {
      probe = {.input = probe.input,
               .is_part = probe.is_part || operation.node.is("Conv"),
               .is_aggregated = true,
               .is_in_grid = probe.is_in_grid,
               .is_weighted = true};
    } else {
      drop_override(data);
    }
    return data;
  }

  Signal act_on_learned(const Operation& operation) {
    Signal result = merge_learned(operation.operands);
    if (result.probe.input && !result.override) {
      if (const std::optional<Signal> match = probing_.match_sum(operation, result)) return *match;
      if (!keeps_sum(operation, context_.get<Inference>())) drop_override(result);
    }
    const bool chooses = operation.role == Role::choose;
    const Signal* verdict = nullptr;
    bool routes = false;
    for (const Signal* operand : operation.operands) {
      if (!operand) continue;
      routes = routes || (chooses && is_learned(operand) && operand->layer != result.layer);
      if (operand->is_verdict() && (!verdict || is_more_telling(operand->probe, verdict->probe))) verdict = operand;
      // A recurrent state is data too, and so is what joins learned features on their way into a layer.
      if (operand->source == Source::raw && (operation.role == Role::layer || operation.role == Role::concat)) {
        data_inputs_.insert(operand->probe.input);
      }
    }
    if (verdict && operation.role != Role::concat) {
      Probe probe = verdict->probe;
      if (!probe.is_per_sample) masks_.insert(probe.test);
      probe.has_payload = probe.has_payload || (chooses && probing_.has_payload(operation));
      if (const Strength strength = strength_of(probe, routes); strength > result.strength) {
        result = {.layer = result.layer,
                  .override = &operation.node,
                  .probe = probe,
                  .trail = verdict->trail,
                  .source = Source::learned,
                  .strength = strength};
      }
    }
    // A learned index into a table of labels or anchors only decodes the result.
    if (operation.role != Role::lookup && is_layer(operation)) {
      result.layer = &operation.node;
      if (result.strength == Strength::weak) drop_override(result);
    }
    return result;
  }

  Context& context_;
  Probing probing_;
  std::vector<Role> roles_;                         // By operator id.
  std::vector<Step> steps_ = std::vector<Step>(1);  // The first stands for none.
  std::unordered_set<const Value*> data_inputs_;
  std::unordered_set<const Node*> masks_;  // The tests that act position by position.
  std::vector<const Signal*> operands_;
};

}  // namespace

std::vector<Gate> find_gates(Context& context) {
  std::vector<Role> roles;
  for (const Operator* op : context.model().operators) roles.push_back(role_of(*op));
  const auto may_learn = [](Role role) { return role >= Role::layer && role <= Role::lookup; };
  if (std::ranges::none_of(roles, may_learn)) return {};
  return Tracer(context, std::move(roles)).find();
}

}  // namespace onnxlint::rules::gates
