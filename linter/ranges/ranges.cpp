#include "linter/ranges/ranges.h"

#include <unordered_map>

#include "linter/ranges/operator_table.h"
#include "linter/ranges/premises.h"
#include "linter/ranges/sources.h"
#include "linter/ranges/step.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// After this many, an end of a loop's carried value that still moves is taken to move for ever.
constexpr std::size_t patient_rounds = 2;

std::vector<const Measured*> measured_by_id(const Model& model, const Measurements* measurements) {
  if (!measurements) return {};
  std::vector<const Measured*> by_id(model.value_count);
  for (const Value* value : model.graph->values) by_id[value->id] = measurements->of(value->name);
  return by_id;
}

bool refers_to_caller(const Node& node) {
  return node.graph->function &&
         std::ranges::any_of(node.attributes, [](const Attribute& each) { return !each.reference.empty(); });
}

}  // namespace

class Ranges::Flow final : public Dataflow<ValueRange> {
 public:
  Flow(Analyses& analyses, const Ranges& owner)
      : Dataflow(analyses, ValueRange()),
        analyses_(analyses),
        owner_(owner),
        inference_(analyses.get<Inference>()),
        definitions_(analyses.get<Definitions>()),
        functions_(mapped(analyses.model().operators, [&](const Operator* op) {
          return definitions_.of(*op).standing == Standing::local_function ? nullptr : find_range_function(*op);
        })) {}

  std::vector<ValueRange> run() && {
    walk(*analyses_.model().graph);
    std::vector<ValueRange> all = take_states();
    for (const auto& [id, range] : over_all_calls_) all[id] = has_skipped_calls() ? ValueRange() : range;
    return all;
  }

 protected:
  ValueRange source(const Value& value) override {
    return settled(value,
                   value.is_initializer() ? range_of_stored(value, analyses_) : range_of_input(value, analyses_));
  }

  ValueRange join(const ValueRange& a, const ValueRange& b) override { return either_of(a, b); }

  bool widen(ValueRange& carried, const ValueRange& next, std::size_t round) override {
    Reals bounds = hull(carried.bounds, next.bounds);
    if (round > patient_rounds && bounds.low < carried.bounds.low) bounds.low = -infinity;
    if (round > patient_rounds && bounds.high > carried.bounds.high) bounds.high = infinity;
    const bool has_changed = round == 1 || bounds != carried.bounds;
    // The evidence held for the first round only.
    carried = ValueRange::within(bounds);
    return has_changed;
  }

  ValueRange pass(const Passage& passage) override {
    ValueRange range = Dataflow::pass(passage);
    range.kinship = {};
    return passage.to ? settled(*passage.to, range) : range;
  }

  void transfer(const Node& node) override {
    results_.assign(node.outputs.size(), std::nullopt);
    if (const RangeFunction function = functions_[node.op->id]; function && node.output(0) && !refers_to_caller(node)) {
      RangeStep step(node, *this, analyses_, inference_, definitions_, results_);
      function(step);
    }
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      if (node.outputs[i]) set(node.outputs[i], settled(*node.outputs[i], results_[i].value_or(ValueRange())));
    }
  }

 private:
  // Rounds it to the value's type, and brings in what was measured.
  ValueRange settled(const Value& value, ValueRange range) {
    const Facts& facts = inference_.of(value);
    if (value.is_redefined || !facts.is_tensor() || !is_known(facts.element)) range = ValueRange();
    if (facts.is_tensor()) {
      range.bounds = stored_as(range.bounds, facts.element);
      if (!is_float(facts.element)) settle_integers(range, facts);
    }
    const Reals blank = intersection(range.blank.span, range.bounds);
    range.blank.span = blank.is_empty() ? range.bounds : blank;
    if (const Measured* measured = owner_.measured(&value); measured && !range.is_constant) {
      range.reach.span = measured->span;
      range.reach.grounds = Grounds::measured;
      range.reach.is_even = false;
      if (!range.reach.is_mask) range.reach.origin = &value;
      range.typical = {};
    }
    if (value.graph->function) {
      const auto [entry, is_new] = over_all_calls_.try_emplace(value.id, range);
      if (!is_new) entry->second = either_of(entry->second, range);
    }
    return range;
  }

  static void settle_integers(ValueRange& range, const Facts& facts) {
    const Reals all = values_of(facts.element);
    if (all.has_nan) return;
    range.nature.is_whole = true;
    range.nature.is_fraction = false;
    range.blank.span = stored_as(range.blank.span, facts.element);
    if (range.reach.span.low < all.low || range.reach.span.high > all.high) range.reach = {};
    if (range.reach) range.reach.span = stored_as(range.reach.span, facts.element);
    if (facts.values && !facts.values->empty() && !facts.is_assumed) {
      Reals known;
      for (const Expr& element : *facts.values) {
        const std::optional<std::int64_t> number = element.number();
        const bool is_size = element.is_explicit() && is_at_most(0, element);
        known = hull(known, number || is_size ? sizes_of(element) : all);
      }
      if (const Reals both = intersection(known, range.bounds); !both.is_empty()) range.bounds = both;
    }
  }

  Analyses& analyses_;
  const Ranges& owner_;
  const Inference& inference_;
  const Definitions& definitions_;
  std::vector<RangeFunction> functions_;  // By operator id.
  std::vector<std::optional<ValueRange>> results_;
  std::unordered_map<std::uint32_t, ValueRange> over_all_calls_;
};

Ranges::Ranges(Analyses& analyses)
    : measured_(measured_by_id(analyses.model(), analyses.get<Premises>().measured)),
      ranges_(Flow(analyses, *this).run()) {}

bool Ranges::was_seen_to_break(const Node& node) const {
  const Measured* result = measured(node.output(0));
  const auto is_broken = [&](const Value* input) {
    const Measured* seen = measured(input);
    const ValueRange& range = of(input);
    return seen ? !seen->is_finite()
                : input && input->is_initializer() && range.bounds.has_infinity() && range.reach.origin;
  };
  return result && !result->is_finite() && !node.inputs.empty() && !node.is("ConstantOfShape") &&
         std::ranges::none_of(node.inputs, is_broken);
}

}  // namespace onnxlint
