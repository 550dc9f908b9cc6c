#pragma once

// What one call of a model costs. docs/cost.md states the rules.

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "linter/cost/peak.h"
#include "linter/cost/work.h"
#include "linter/shapes/results.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// A node or an input whose cost is missing from the totals, wholly or in part.
struct Uncounted {
  enum class Cause : std::uint8_t { no_rule, unknown_size, unknown_rounds, not_entered, needs_numbers, too_large };

  Cause cause = Cause::no_rule;
  const Node* node = nullptr;    ///< Null for an input of the model.
  const Value* value = nullptr;  ///< The one whose size is unknown.
  bool lacks_macs = false;
  bool lacks_flops = false;
  bool lacks_memory = false;
};

/// The cost of one run of a graph, with all that it calls.
struct Bill {
  Work total;
  /// The FLOPs that rest on no worst case, and on no declared shape that nothing confirms.
  Amount sure_flops;
  /// Over all rounds and calls. A node that runs a graph has that graph's work.
  std::unordered_map<const Node*, Work> by_node;
  Peak peak;
  std::vector<Uncounted> uncounted;
  /// The nodes that run a graph in which some work is uncounted.
  std::unordered_set<const Node*> partly_counted;
  /// Each `If` that is counted with its dearer branch, and each `Loop` that is counted in full though it may stop.
  std::vector<const Node*> worst_cases;
};

class Cost {
 public:
  /// At the sizes that the user asks about.
  explicit Cost(Analyses& analyses) : Cost(analyses, analyses.model().given_sizes) {}
  Cost(Analyses& analyses, GivenSizes sizes);

  /// Its lists have each node once.
  [[nodiscard]] const Bill& bill() const { return bill_; }
  /// The inputs' dimensions that have no size, in the order of their declaration.
  [[nodiscard]] std::vector<std::string> free_dimensions() const;
  /// "the size of `boxes` is not known".
  [[nodiscard]] std::string reason(const Uncounted& gap) const;

 private:
  InferenceResults results_;  // Owns the symbols of the amounts.
  Bill bill_;
  std::unordered_map<const Node*, const Fault*> faults_;
};

/// "`NonZero` node `find`", "input `x`".
std::string in_words(const Uncounted& gap);

}  // namespace onnxlint
