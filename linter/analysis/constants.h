#pragma once

#include <optional>
#include <unordered_map>

#include "linter/structure/analyses.h"
#include "linter/structure/chains.h"
#include "linter/weights/weights.h"

namespace onnxlint {

/// Whether the file spells out the value's elements: an initializer, a `Constant`, or the fill of a `ConstantOfShape`.
bool is_stored_constant(const Value& value);

/// What the constants of a model hold, for rules that judge a node by its operands.
class Constants {
 public:
  explicit Constants(Analyses& analyses);

  /// The stored constant whose elements `value` holds, seen through rearrangements and widening casts. Null if none.
  [[nodiscard]] const Value* origin(const Value* value) const;

  /// Of a stored constant, or of a function's parameter that always gets the same one. A sparse tensor's zeros count.
  /// Null if the data is out of reach, or is large and `may_read_weights` is false. The hash is not set.
  [[nodiscard]] const TensorStats* stats(const Value* origin, bool may_read_weights) const;

 private:
  [[nodiscard]] std::optional<TensorStats> measure(const Value& origin, bool may_read_weights) const;
  [[nodiscard]] std::optional<TensorStats> measure(const Tensor& tensor, bool may_read_weights) const;

  Analyses& analyses_;
  ChainStarts same_elements_;
  mutable std::unordered_map<const Value*, std::optional<TensorStats>> known_;
};

/// Of numbers that are not in a tensor. The hash is not set.
TensorStats stats_of(std::span<const float> numbers);

}  // namespace onnxlint
