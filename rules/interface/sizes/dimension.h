#pragma once

// What the rules about accepted sizes share: which of them reports an axis, and whose axis it is.

#include <string>
#include <vector>

#include "linter/engine/context.h"
#include "linter/sizes/accepted_sizes.h"

namespace onnxlint::rules {

/// An axis that does not take every size.
struct Restriction {
  const Scenario* scenario = nullptr;
  std::size_t axis = 0;
  std::string when;  ///< Empty if no flag makes a difference.
  bool is_only_empty = false;
  /// The limit that a number which was baked in sets. Null if the sizes follow from what the model is.
  const Limit* pin = nullptr;

  [[nodiscard]] const SizeSet& sizes() const { return scenario->region.sizes[axis]; }
  [[nodiscard]] const std::vector<Limit>& limits() const { return scenario->axes[axis].limits; }
};

std::vector<Restriction> restrictions_of(Context& context);

/// An axis, with the input from which it gets to a node.
class Dimension {
 public:
  Dimension(Context& context, std::size_t axis, const Condition& condition);

  [[nodiscard]] const Value& input() const { return *input_; }
  /// Whether the node reads the input itself.
  [[nodiscard]] bool is_read_directly() const { return way_.size() == 1; }
  /// Whether the dimension is on another input first.
  [[nodiscard]] bool is_borrowed() const { return input_ != origin_.input->value; }
  [[nodiscard]] std::size_t axis_in_input() const;
  /// Its name, or that of its input.
  [[nodiscard]] std::string_view subject() const;
  /// "dimension `batch`", "axis 0".
  [[nodiscard]] std::string which() const;

  void note_way(Report& report) const;
  void mark_way(Report& report) const;

 private:
  const Inference& inference_;
  const InputSymbol& origin_;
  const Node& node_;
  std::vector<const Value*> way_;
  const Value* input_;
};

bool carries(const Facts& facts, const Expr& symbol);

/// The nodes that gave the two sizes of a demand their form, such as the `Slice` that cut a table. The demand's own
/// node is not among them.
std::vector<const Node*> makers_of(const Demand& demand);

/// Says what the limits refuse, each with an example. `except` is left out.
void note_limits(Report& report, Context& context, const Restriction& restriction, const Limit* except = nullptr);

}  // namespace onnxlint::rules
