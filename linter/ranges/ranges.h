#pragma once

#include <vector>

#include "linter/ranges/measurements.h"
#include "linter/ranges/range.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// What the elements of each value can be, under the `Premises`. docs/ranges.md says what the bounds take for granted.
class Ranges {
 public:
  explicit Ranges(Analyses& analyses);

  /// In a function's body: what holds over all calls. Nothing is known of a value that is left out.
  [[nodiscard]] const ValueRange& of(const Value* value) const { return value ? ranges_[value->id] : nothing_; }
  /// Null if it was not measured.
  [[nodiscard]] const Measured* measured(const Value* value) const {
    return value && !measured_.empty() ? measured_[value->id] : nullptr;
  }
  /// Whether the node was seen to turn finite inputs into a result that is not.
  [[nodiscard]] bool was_seen_to_break(const Node& node) const;

 private:
  class Flow;

  std::vector<const Measured*> measured_;  // By value id; empty without measurements.
  std::vector<ValueRange> ranges_;         // By value id.
  ValueRange nothing_;
};

}  // namespace onnxlint
