#include "rules/export/dropout_mask.h"

#include "linter/analysis/execution.h"
#include "linter/structure/chains.h"
#include "linter/structure/dependence.h"

namespace onnxlint::rules {
namespace {

// For each value: what it would lead to if it held uniform draws, and if it held a mask of them.
class MaskUses {
 public:
  explicit MaskUses(Analyses& analyses)
      : dependence_(analyses.get<Dependence>()),
        inference_(analyses.get<Inference>()),
        as_draws_(analyses.model().value_count),
        as_mask_(as_draws_.size()) {
    const auto& execution = analyses.get<Execution>();
    for (const Value* value : readers_first(analyses)) {
      for (const Use& use : value->uses) {
        if (!execution.affects_results(*use.node) || ignores_elements(*use.node, use.input)) continue;
        as_draws_[value->id].add(follow(use, false));
        as_mask_[value->id].add(follow(use, true));
      }
    }
  }

  [[nodiscard]] const Node* dropout_of(const Node& random) const {
    const bool is_mask = random.is("Bernoulli");
    if (is_mask && is_data(random.input(0))) return nullptr;  // A sample of what the model predicts.
    const Outcome outcome = outcome_of(random, is_mask);
    // `mask * a + (1 - mask) * b` picks one of two, as a policy that explores does.
    return outcome.zeroes_twice && outcome.inverts ? nullptr : outcome.dropout;
  }

 private:
  struct Outcome {
    const Node* dropout = nullptr;  // The first node that zeroes data with it.
    bool zeroes_twice = false;
    bool inverts = false;

    void add(const Outcome& more) {
      zeroes_twice = zeroes_twice || more.zeroes_twice || (dropout && more.dropout);
      inverts = inverts || more.inverts;
      if (!dropout || (more.dropout && more.dropout->id < dropout->id)) dropout = more.dropout;
    }
  };

  [[nodiscard]] Outcome outcome_of(const Node& node, bool is_mask) const {
    return node.output(0) ? (is_mask ? as_mask_ : as_draws_)[node.output(0)->id] : Outcome();
  }

  // In a mask, each element is one of two numbers.
  [[nodiscard]] Outcome follow(const Use& use, bool is_mask) const {
    const Node& node = *use.node;
    if (is_mask && zeroes_data(use)) return {.dropout = &node};
    if (is_data(node.output(0))) return {};
    const bool compares = has_trait(node, Trait::orders) && is_a_share(node.input(use.input == 0 ? 1 : 0));
    if (compares || node.is("Floor")) return outcome_of(node, true);
    if (!has_trait(node, Trait::rearranges | Trait::casts | Trait::arithmetic) && !node.is("Not")) return {};
    Outcome outcome = outcome_of(node, is_mask);
    outcome.inverts = outcome.inverts || (is_mask && (node.is("Sub") || node.is("Not")));
    return outcome;
  }

  [[nodiscard]] bool zeroes_data(const Use& use) const {
    const Node& node = *use.node;
    if (node.is("Mul")) return is_data(node.input(use.input == 0 ? 1 : 0));
    if (!node.is("Where") || use.input != 0) return false;
    const auto is_zero = [&](const Value* value) { return inference_.reals(value) == std::vector{0.0}; };
    return (is_data(node.input(1)) && is_zero(node.input(2))) || (is_zero(node.input(1)) && is_data(node.input(2)));
  }

  // A threshold of 0 or 1 drops nothing.
  [[nodiscard]] bool is_a_share(const Value* threshold) const {
    const std::optional<std::vector<double>> known = inference_.reals(threshold);
    return !known || std::ranges::any_of(*known, [](double share) { return share > 0 && share < 1; });
  }

  [[nodiscard]] bool is_data(const Value* value) const { return value && dependence_.on_input_data(*value); }

  const Dependence& dependence_;
  const Inference& inference_;
  std::vector<Outcome> as_draws_;  // By value id.
  std::vector<Outcome> as_mask_;
};

}  // namespace

const Node* dropout_drawn_by(const Node& random, Context& context) {
  if (!random.is("RandomUniform") && !random.is("RandomUniformLike") && !random.is("Bernoulli")) return nullptr;
  return context.get<MaskUses>().dropout_of(random);
}

}  // namespace onnxlint::rules
