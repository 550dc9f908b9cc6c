#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linter/shapes/facts.h"
#include "linter/shapes/fault.h"
#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {

/// A dynamic dimension of the model's inputs.
struct InputSymbol {
  Expr symbol;
  const ValueInfo* input = nullptr;  ///< The first that has it.
  std::size_t axis = 0;
  bool is_named = false;
  bool is_shared = false;  ///< Several dimensions bear its name. No runtime checks that they are equal.
};

/// A node that runs only if a dynamic size equals a number.
struct Pin {
  const Node* node = nullptr;
  Expr dynamic;
  std::int64_t size = 0;
  bool by_broadcast = false;  ///< A size of 1 runs too.
  /// If `dynamic` has a single symbol: the least and the greatest value of it that satisfy the node.
  std::optional<std::pair<std::int64_t, std::int64_t>> solutions;
};

/// Two dynamic sizes that a node needs to be equal, or broadcasts against each other.
using Tie = std::pair<Expr, Expr>;

/// A declared shape that inference contradicts.
struct Contradiction {
  const Graph* graph = nullptr;
  const ValueInfo* declaration = nullptr;
  Facts inferred;
  std::optional<std::size_t> axis;  ///< Absent if the ranks differ.
};

/// All that one pass of inference yields.
struct InferenceResults {
  GivenSizes given;  ///< These take the place of symbols.
  Symbols symbols;
  Arena arena;
  std::vector<Facts> facts;        ///< By value id.
  std::vector<bool> is_reachable;  ///< By graph id.
  std::vector<InputSymbol> input_symbols;
  std::vector<Fault> faults;
  /// Faults in branches that never run, which count only if they stop the model from loading.
  std::vector<Fault> dormant_faults;
  std::vector<Pin> pins;
  std::vector<Tie> ties;
  std::vector<Contradiction> contradictions;

  /// `symbol` must be one of `input_symbols`.
  [[nodiscard]] const InputSymbol& origin_of(const Expr& symbol) const;
};

}  // namespace onnxlint
