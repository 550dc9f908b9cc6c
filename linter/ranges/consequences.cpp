#include "linter/ranges/consequences.h"

#include <optional>
#include <utility>

#include "linter/ops/traits.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

constexpr std::size_t most_nodes_searched = 48;
constexpr std::size_t most_uses_searched = 256;

class HarmSearch {
 public:
  HarmSearch(const Node& cause, const Ranges& ranges, const Inference& inference)
      : cause_(cause), ranges_(ranges), inference_(inference) {}

  bool run(Spoil first) {
    spoiled_ = {{cause_.output(0), first}};
    for (std::size_t i = 0; i < spoiled_.size(); ++i) {
      const auto [value, spoil] = spoiled_[i];
      if (!value) continue;
      if (value->is_output || i > most_nodes_searched || value->uses.size() > most_uses_searched) return true;
      for (const Use& use : value->uses) {
        const std::optional<Spoil> next = after(use, spoil);
        if (!next) continue;
        if (!has_trait(*use.node,
                       Trait::elementwise | Trait::broadcasts | Trait::rearranges | Trait::selects | Trait::reduces) &&
            !use.node->is("Concat")) {
          return true;
        }
        for (const Value* output : use.node->outputs) {
          if (std::ranges::count(spoiled_, std::pair(output, *next)) == 0) spoiled_.emplace_back(output, *next);
        }
      }
    }
    return false;
  }

 private:
  [[nodiscard]] bool is_spoiled(const Value* value) const {
    return std::ranges::any_of(spoiled_, [&](const auto& each) { return each.first == value; });
  }

  // What the node makes of it; absent if its result is sound again.
  [[nodiscard]] std::optional<Spoil> after(const Use& use, Spoil spoil) const {
    const Node& node = *use.node;
    if (ignores_elements(node, use.input) || has_trait(node, Trait::tests | Trait::orders)) return std::nullopt;
    if (node.is("Where")) return may_be_discarded(use, spoil) ? std::nullopt : std::optional(spoil);
    if (spoil == Spoil::nan) return spoil;
    const bool is_positive = spoil == Spoil::positive_infinity;
    const Spoil opposite = is_positive ? Spoil::negative_infinity : Spoil::positive_infinity;
    if (node.is("Clip")) {
      const bool is_bounded =
          use.input > 0 || node.input(is_positive ? 2 : 1) || node.attribute(is_positive ? "max" : "min");
      return is_bounded ? std::nullopt : std::optional(spoil);
    }
    const bool absorbs = is_positive ? node.is("Min") || node.is("ReduceMin")
                                     : node.is("Max") || node.is("Relu") || node.is("Exp") || node.is("ReduceMax");
    const bool saturates = node.is("Tanh") || node.is("Sigmoid") || node.is("HardSigmoid") || node.is("Erf") ||
                           node.is("Atan") || node.is("Sign");
    // `1 / (1 + exp(x))` is right in the limit.
    const bool inverts = node.is("Reciprocal") || (node.is("Div") && use.input == 1);
    if (absorbs || saturates || (inverts && cause_.is("Exp"))) return std::nullopt;
    // A log-probability of -inf says "never" to whatever draws or ranks by it.
    const bool chooses = has_trait(node, Trait::takes_infinity | Trait::softmax | Trait::random);
    if (chooses && !is_positive && cause_.is("Log") && ranges_.of(cause_.input(0)).nature.is_probability)
      return std::nullopt;
    if (node.is("Neg") || (node.is("Sub") && use.input == 1)) return opposite;
    if (node.is("Mul") && ranges_.of(node.input(use.input == 0 ? 1 : 0)).bounds.high < 0) return opposite;
    return spoil;
  }

  [[nodiscard]] bool may_be_discarded(const Use& use, Spoil spoil) const {
    const Node& where = *use.node;
    if (use.input == 0 || where.inputs.size() != 3 || !where.input(0)) return true;
    if (is_spoiled(where.input(3 - use.input))) return false;
    if (const std::optional<bool> holds = condition_at_zero(where)) return *holds != (use.input == 1);
    // A mask is put in place by `Where`, and stays a mask.
    return spoil == Spoil::nan || !ranges_.of(where.input(use.input)).reach.is_mask;
  }

  // For a division or logarithm: the condition where its operand is 0, if it compares that with a number.
  [[nodiscard]] std::optional<bool> condition_at_zero(const Node& where) const {
    const Node* test = where.input(0)->producer;
    if (!test || !has_trait(*test, Trait::orders) || !(cause_.is("Div") || cause_.is("Log"))) return std::nullopt;
    const ValueRange& limit = ranges_.of(test->input(1));
    if (!limit.is_number() || !are_equal(test->input(0), cause_.input(cause_.is("Div") ? 1 : 0), inference_))
      return std::nullopt;
    if (limit.bounds.is(0)) return test->op->type.ends_with("OrEqual");
    return test->op->type.starts_with("Less") == (limit.bounds.low > 0);
  }

  const Node& cause_;
  const Ranges& ranges_;
  const Inference& inference_;
  std::vector<std::pair<const Value*, Spoil>> spoiled_;
};

}  // namespace

std::vector<const Node*> path_to(const Value* value, const std::function<ChainStep(const Use&)>& step_at) {
  struct Visit {
    const Node* node;
    const Value* result;
    std::size_t previous;
  };
  std::vector<Visit> visits{{nullptr, value, 0}};
  for (std::size_t i = 0; i < visits.size() && i < most_nodes_searched; ++i) {
    if (!visits[i].result) continue;
    const std::span<const Use> uses = visits[i].result->uses;
    for (const Use& use : uses.first(std::min(uses.size(), most_uses_searched))) {
      const ChainStep step = step_at(use);
      if (step == ChainStep::pass) visits.push_back({use.node, use.node->output(0), i});
      if (step != ChainStep::found) continue;
      std::vector<const Node*> path{use.node};
      for (std::size_t at = i; at > 0; at = visits[at].previous) path.push_back(visits[at].node);
      std::ranges::reverse(path);
      return path;
    }
  }
  return {};
}

bool only_moves(const Use& use) {
  return use.node->is("Concat") ||
         (use.input == 0 && has_trait(*use.node, Trait::rearranges | Trait::selects | Trait::casts));
}

std::vector<const Node*> path_through_sum_of_exponentials(const Node& exponential) {
  const std::vector<const Node*> path = path_to(exponential.output(0), [](const Use& use) {
    const Node& node = *use.node;
    if (node.is("Log") || node.is("Log1p") || (node.is("Div") && use.input == 1)) return ChainStep::found;
    const bool sums = node.is("ReduceSum") || node.is("ReduceMean") || node.is("Add") || node.is("Mul");
    return sums || only_moves(use) ? ChainStep::pass : ChainStep::stop;
  });
  return path.size() > 1 ? path : std::vector<const Node*>();
}

const Node* arc_tangent_of(const Node& quotient, const Ranges& ranges) {
  const auto may_be_zero = [&](const Value* operand) {
    return operand && !ranges.of(operand).is_constant && ranges.of(operand).bounds.contains(0);
  };
  if (!quotient.is("Div") || !quotient.output(0) || !std::ranges::all_of(quotient.inputs, may_be_zero)) return nullptr;
  // With an epsilon added, the divisor is 0 only by a rare accident.
  const Node* sum = quotient.input(1) ? quotient.input(1)->producer : nullptr;
  if (sum && sum->is("Add") && (ranges.of(sum->input(0)).is_number() || ranges.of(sum->input(1)).is_number()))
    return nullptr;
  if (sum && sum->is("Where")) return nullptr;
  const auto found =
      std::ranges::find_if(quotient.output(0)->uses, [](const Use& use) { return use.node->is("Atan"); });
  return found == quotient.output(0)->uses.end() ? nullptr : found->node;
}

bool comes_from_spectrum(const Value* value) {
  for (std::size_t steps = 0; steps < most_nodes_searched && value && value->producer; ++steps) {
    const Node& node = *value->producer;
    if (node.is("STFT") || node.is("DFT")) return true;
    if (!only_moves({&node, 0})) break;
    value = node.input(0);
  }
  return false;
}

std::vector<const Node*> path_to_victim_of_zero(const Value* value) {
  return path_to(value, [](const Use& use) {
    const Node& node = *use.node;
    if (node.is("Reciprocal") || node.is("Log") || (node.is("Div") && use.input == 1)) return ChainStep::found;
    const bool keeps_zero =
        has_trait(node, Trait::rearranges | Trait::casts | Trait::quantizes | Trait::dequantizes) || node.is("Sqrt");
    return use.input == 0 && keeps_zero ? ChainStep::pass : ChainStep::stop;
  });
}

bool does_harm(const Node& node, Spoil spoil, const Ranges& ranges, const Inference& inference) {
  return HarmSearch(node, ranges, inference).run(spoil);
}

}  // namespace onnxlint
