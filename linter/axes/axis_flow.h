#pragma once

#include <span>
#include <vector>

#include "linter/axes/axis_rules.h"
#include "linter/axes/placement.h"
#include "linter/axes/samples.h"
#include "linter/shapes/inference.h"
#include "linter/structure/dataflow.h"

namespace onnxlint::axes {

class Operands;

/// Follows one axis of the inputs through every value, into subgraphs and functions too.
class AxisFlow final : public Dataflow<Placement> {
 public:
  /// `inputs` are the axes that have the same positions, each in another input of known rank.
  AxisFlow(Analyses& analyses, const Inference& inference, std::vector<InputAxis> inputs);

  [[nodiscard]] std::span<const InputAxis> inputs() const { return inputs_; }
  [[nodiscard]] const Samples& samples() const { return samples_; }

  /// Whether each sample gets what it would get alone, as one block along one axis.
  [[nodiscard]] bool is_apart(const Value* value) const;
  /// Whether every node took the samples in a way that is followed, even those that reach no output.
  [[nodiscard]] bool is_followed_throughout() const { return is_followed_throughout_; }
  /// The nodes that choose one scale for all samples. They are followed as if each sample had its own.
  [[nodiscard]] std::span<const Node* const> shared_scales() const { return shared_scales_; }
  /// Whether some layer that takes a batch got this axis for it.
  [[nodiscard]] bool is_batch_of_a_layer() const { return is_batch_of_a_layer_; }

 protected:
  Placement source(const Value& value) override;
  Placement join(const Placement& a, const Placement& b) override;
  bool widen(Placement& carried, const Placement& next, std::size_t round) override;
  Placement pass(const Passage& passage) override;
  [[nodiscard]] bool enters(const Node& node, const Graph& graph) const override;
  void enter(const Crossing& crossing) override;
  void leave(const Crossing& crossing) override;
  void transfer(const Node& node) override;

 private:
  void set_outputs(const Node& node, const Placement& placement);
  void apply_rule(const Operands& operands);
  [[nodiscard]] std::optional<Placement> as_sizes(const Node& node, Placement::Kind worst) const;
  [[nodiscard]] Placement after_trouble(const Operands& operands) const;
  [[nodiscard]] Placement after_regrouping(const Operands& operands, Placement placement) const;

  const Inference& inference_;
  const Definitions& definitions_;
  std::vector<InputAxis> inputs_;
  Samples samples_;
  std::vector<AxisRule> rules_;  // By operator id.
  std::vector<const Node*> shared_scales_;
  bool is_followed_throughout_ = true;
  bool is_batch_of_a_layer_ = false;
};

}  // namespace onnxlint::axes
