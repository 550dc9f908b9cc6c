#pragma once

#include <span>
#include <vector>

#include "linter/engine/context.h"
#include "rules/numerics/non_finite_effects.h"

namespace onnxlint::rules {

/// The NaNs, or the infinities of one sign, in a stored constant.
struct Seed {
  const Value* constant = nullptr;
  Taint taint;
};

/// What becomes of a seed.
struct Fate {
  bool harms = false;
  /// Every use masks, bounds or compares, which is what such values are written for.
  bool is_deliberate = true;
  /// An operator reads it whose effect is not known.
  bool is_lost = false;
};

struct Harm {
  /// From the constant's first reader to the node that it spoils, by the shortest way.
  std::vector<const Node*> trail;
  /// The model's output, if the harm is that the last node writes it there.
  const Value* output = nullptr;
};

/// Follows all the seeds in one walk. Seeds that reach a node in the same form share their steps from there on, so the
/// time does not grow with their number.
class NonFiniteUses {
 public:
  NonFiniteUses(std::span<const Seed> seeds, Context& context);

  [[nodiscard]] Fate fate_of(std::size_t seed) const { return steps_[seed].fate; }
  /// Empty unless it harms.
  [[nodiscard]] Harm harm_of(std::size_t seed) const;

 private:
  class Flow;
  struct Arrival;
  using Arrivals = std::vector<Arrival>;  // No two have the same taint.

  struct Step {
    const Node* node = nullptr;  ///< Null for a seed, and where ways only meet.
    const Value* spoiled_output = nullptr;
    std::vector<std::size_t> previous;
    std::size_t towards_harm = 0;  ///< The next step; 0, which is a seed's, if there is none.
    Fate fate;
  };

  void trace_back(bool Fate::* flag, bool value);

  std::vector<Step> steps_;  // The seeds come first.
};

}  // namespace onnxlint::rules
