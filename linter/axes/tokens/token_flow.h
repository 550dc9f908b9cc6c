#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "linter/axes/tokens/grid_operands.h"
#include "linter/axes/tokens/visibility.h"
#include "linter/structure/dataflow.h"

namespace onnxlint::axes {

/// A call with a few tokens, one of which is marked.
struct Scenario {
  /// An input that is left out is doubtful.
  std::unordered_map<const Value*, Grid> inputs;
  TokenAxes tokens;
  std::int64_t new_tokens = 0;  ///< Of a decoder, behind those in its cache.
};

/// Works out the masks of a scenario, and follows its mark through them. No weight is read for it.
/// A value has no grid until one is needed, if inference knows its elements.
class TokenFlow final : public Dataflow<std::optional<Grid>> {
 public:
  /// `inference` is at the scenario's sizes.
  TokenFlow(Analyses& analyses, const Inference& inference, const Scenario& scenario);

  /// Where the mark first got into another token's place on its way to the value; null if it is not known to.
  [[nodiscard]] const Node* leak_into(const Value& value) const;
  /// The first attention in which the new tokens see the start of the cache, but not themselves.
  [[nodiscard]] const Node* blind_attention() const { return blind_attention_; }
  /// The first attention that is told another number of keys than the cache and the new tokens have together.
  [[nodiscard]] const Miscount& miscount() const { return miscount_; }

 protected:
  using State = std::optional<Grid>;

  State source(const Value& value) override;
  State join(const State& /*a*/, const State& /*b*/) override { return Grid(); }
  bool widen(State& /*carried*/, const State& /*next*/, std::size_t /*round*/) override { return false; }
  State pass(const Passage& passage) override;
  [[nodiscard]] bool enters(const Node& node, const Graph& graph) const override;
  void transfer(const Node& node) override;

 private:
  const Grid& grid_of(const Value* value);
  [[nodiscard]] Grid stored_cells(const Facts& facts) const;
  [[nodiscard]] Grid filling_of(const Node& constant_of_shape) const;
  void look_for_blindness(const Node& node, const Grid& weights, std::int64_t queries, std::int64_t keys);

  const Model& model_;
  const Inference& inference_;
  const Inference& declared_;  // At the sizes that the model declares.
  const Definitions& definitions_;
  const Scenario& scenario_;
  const GridOperands::Lookup lookup_;
  std::int64_t cells_left_;
  const Node* blind_attention_ = nullptr;
  Miscount miscount_;
};

}  // namespace onnxlint::axes
