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

/// Goes forward from a value to the first node that is sought, depth first.
class ChainEnds {
 public:
  enum class Step : std::uint8_t {
    stop,
    pass,  ///< On to the node's first output.
    found,
  };

  ChainEnds(Analyses& analyses, Step (*step_at)(const Use&, Analyses&));

  /// Null if there is none.
  [[nodiscard]] const Node* of(const Value* value) const { return value ? ends_[value->id] : nullptr; }

 private:
  std::vector<const Node*> ends_;
};

}  // namespace onnxlint
