#pragma once

// Lookups along chains of nodes, of any length. All the lookups in a model together take linear time.

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// Goes back from a value through the nodes that pass their first input on.
class ChainStarts {
 public:
  explicit ChainStarts(std::function<bool(const Node&)> passes) : passes_(std::move(passes)) {}

  /// The first value that no such node makes, or that is redefined. Null if the chain is a cycle or lacks an input.
  [[nodiscard]] const Value* of(const Value* value) const;

 private:
  std::function<bool(const Node&)> passes_;
  mutable std::unordered_map<const Value*, const Value*> starts_;
};

/// Every value of the model, each after the outputs of the nodes that read it, except on a cycle.
std::vector<const Value*> readers_first(Analyses& analyses);

enum class ChainStep : std::uint8_t { stop, pass, found };

/// Goes forward from a value, through the first output of each node that it passes, to the first node that is sought.
class ChainEnds {
 public:
  ChainEnds(Analyses& analyses, ChainStep (*step_at)(const Use&, Analyses&));

  /// Null if there is none.
  [[nodiscard]] const Node* of(const Value* value) const { return value ? ends_[value->id] : nullptr; }

 private:
  std::vector<const Node*> ends_;
};

/// Goes back from a node through what it reads, breadth first, for a question that differs each time and so cannot be
/// remembered. All searches share one budget, which is linear in the size of the model.
class Ancestry {
 public:
  explicit Ancestry(Analyses& analyses);

  /// The first node whose read is sought. Null if there is none, or the budget runs out. A read counts as an input in
  /// `Use`, and the captures follow the inputs.
  [[nodiscard]] const Node* search(const Node& start,
                                   const std::function<ChainStep(const Use&, const Value&)>& step_at) const;

 private:
  mutable std::size_t steps_left_;
};

}  // namespace onnxlint
