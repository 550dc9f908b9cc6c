#include "rules/export/dropout_mask.h"

#include "linter/analysis/constants.h"
#include "linter/analysis/execution.h"
#include "linter/structure/dependence.h"

namespace onnxlint::rules {
namespace {

constexpr std::size_t most_values_followed = 32;

bool compares(const Node& node) {
  return node.is("Less") || node.is("LessOrEqual") || node.is("Greater") || node.is("GreaterOrEqual");
}

bool keeps_draws(const Node& node) {
  return rearranges(node) || node.is("Cast") || node.is("CastLike") || node.is("Mul") || node.is("Div") ||
         node.is("Add") || node.is("Not");
}

class MaskTrace {
 public:
  explicit MaskTrace(Context& context)
      : dependence_(context.get<Dependence>()),
        inference_(context.get<Inference>()),
        execution_(context.get<Execution>()) {}

  const Node* from(const Node& random) {
    const bool is_mask = random.is("Bernoulli");
    if (is_mask && is_data(random.input(0))) return nullptr;  // A sample of what the model predicts.
    draws_ = {{random.output(0), is_mask}};
    for (std::size_t next = 0; next < std::min(draws_.size(), most_values_followed); ++next) {
      const Draws draws = draws_[next];
      if (!draws.value) continue;
      for (const Use& use : draws.value->uses) follow(use, draws.is_mask);
    }
    return chooses_ ? nullptr : dropout_;
  }

 private:
  struct Draws {
    const Value* value;
    bool is_mask;  ///< Each element is one of two numbers.
  };

  void follow(const Use& use, bool is_mask) {
    const Node& node = *use.node;
    if (!execution_.affects_results(node) || ignores_elements(node, use.input)) return;
    if (is_mask && zeroes_data(use)) {
      // `mask * a + (1 - mask) * b` picks one of two, as a policy that explores does.
      chooses_ = chooses_ || (dropout_ != nullptr && is_inverted_);
      if (!dropout_) dropout_ = &node;
      return;
    }
    if (is_data(node.output(0))) return;
    if (compares(node)) {
      if (is_a_share(node.input(use.input == 0 ? 1 : 0))) draws_.push_back({node.output(0), true});
    } else if (node.is("Floor")) {
      draws_.push_back({node.output(0), true});
    } else if (keeps_draws(node) || node.is("Sub")) {
      is_inverted_ = is_inverted_ || (is_mask && (node.is("Sub") || node.is("Not")));
      draws_.push_back({node.output(0), is_mask});
    }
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
  const Execution& execution_;
  std::vector<Draws> draws_;
  const Node* dropout_ = nullptr;
  bool is_inverted_ = false;
  bool chooses_ = false;
};

}  // namespace

const Node* dropout_drawn_by(const Node& random, Context& context) {
  if (!random.is("RandomUniform") && !random.is("RandomUniformLike") && !random.is("Bernoulli")) return nullptr;
  return MaskTrace(context).from(random);
}

}  // namespace onnxlint::rules
