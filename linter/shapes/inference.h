#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "linter/shapes/results.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// Types, symbolic shapes and small constant values of the whole model, and the faults found on the way.
/// A fault makes the facts after it unknown, so that nothing cascades.
class Inference {
 public:
  /// Given what is known so far, the shape that a node would give its first input if it were edited. Absent for a node
  /// that stays as it is.
  using Reshaping = std::function<std::optional<std::vector<Expr>>(const Node&, const Inference&)>;

  explicit Inference(Analyses& analyses);
  /// What holds in calls at those sizes. Rules judge the model as it is declared, and so use the other.
  Inference(Analyses& analyses, GivenSizes sizes);
  /// What holds in the calls that take that course.
  Inference(Analyses& analyses, Course course);
  /// What would hold after those edits. One pass covers a chain of them, in which each shows only after the last.
  Inference(Analyses& analyses, const Reshaping& edited);

  /// In a function's body: what holds for every call.
  [[nodiscard]] const Facts& of(const Value& value) const { return results_.facts[value.id]; }
  /// Nothing is known of an input or output that is left out.
  [[nodiscard]] const Facts& of(const Value* value) const { return value ? of(*value) : nothing_; }

  [[nodiscard]] std::optional<std::vector<std::int64_t>> integers(const Value* value) const {
    return known_integers(model_, of(value));
  }
  [[nodiscard]] std::optional<std::vector<double>> reals(const Value* value) const {
    return known_reals(model_, of(value));
  }
  /// A list that is the attribute `name` in older opsets and the input at `index` in newer ones. Empty if the node
  /// gives neither; absent if it is unknown.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> list(const Node& node, std::string_view name,
                                                              std::size_t index) const;

  /// False for a branch whose condition is false, or depends on shapes alone and so may rule out what it would get.
  [[nodiscard]] bool is_reachable(const Graph& graph) const { return results_.is_reachable[graph.id]; }

  [[nodiscard]] std::span<const Fault> faults() const { return results_.faults; }
  /// What nodes need of dynamic sizes. linter/sizes solves them.
  [[nodiscard]] std::span<const Condition> conditions() const { return results_.conditions.all(); }
  [[nodiscard]] const InferenceResults& results() const { return results_; }
  [[nodiscard]] std::span<const Contradiction> contradictions() const { return results_.contradictions; }
  [[nodiscard]] const InputSymbol& origin_of(const Expr& symbol) const { return results_.origin_of(symbol); }

 private:
  const Model& model_;
  InferenceResults results_;
  Facts nothing_;
};

/// At the sizes that the user asks about; the usual one if there are none.
const Inference& inference_at_given_sizes(Analyses& analyses);

}  // namespace onnxlint
