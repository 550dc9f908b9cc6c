#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linter/shapes/condition.h"
#include "linter/shapes/fact_table.h"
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

/// An `If` whose condition a caller sets with an input of one element.
struct Flag {
  const Node* node = nullptr;
  const Value* input = nullptr;
  bool is_direct = false;  ///< The condition is the input itself.
};

/// The way that one pass takes through the branches which a flag or a size chooses. Such a pass also sizes a pool that
/// is larger than its input as ONNX Runtime does. Its conditions are then exact, and its shapes hard to read.
struct Course {
  bool flag = false;        ///< The condition of the first `Flag`.
  std::vector<bool> turns;  ///< The conditions on sizes in the order in which they are met; false after the last.
};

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
  std::optional<Course> course;
  Symbols symbols;
  Arena arena;
  FactTable facts;
  std::vector<bool> is_reachable;  ///< By graph id.
  std::vector<InputSymbol> input_symbols;
  std::vector<Fault> faults;
  /// Faults in branches that never run, which count only if they stop the model from loading.
  std::vector<Fault> dormant_faults;
  ConditionLog conditions;
  std::optional<Flag> flag;
  std::vector<Expr> forks;    ///< The conditions on sizes that a `Course` has met.
  bool needs_course = false;  ///< A pass with one would find more conditions.
  /// The sizes that the data decides, each with the node that counts.
  std::vector<std::pair<Expr, const Node*>> counts;
  std::vector<Contradiction> contradictions;

  /// `symbol` must be one of `input_symbols`.
  [[nodiscard]] const InputSymbol& origin_of(const Expr& symbol) const;
};

}  // namespace onnxlint
