#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linter/shapes/inference.h"

namespace onnxlint::axes {

/// An input that is meant to be fed what an output held after the call before.
struct State {
  const ValueInfo* input = nullptr;
  const ValueInfo* namesake = nullptr;   ///< The output that is named after it.
  const ValueInfo* successor = nullptr;  ///< The first output that carries its elements on, or its layer's next state.

  /// The node that puts new entries behind it: a Concat, or a fused attention. The rest is set only if there is one.
  const Node* extension = nullptr;
  const Value* added = nullptr;
  Expr added_length;
  std::optional<std::size_t> axis;  ///< Of the input, if its length there is free.
  Expr length;

  [[nodiscard]] bool grows() const { return axis.has_value(); }
};

/// The caches and recurrent states of the main graph, found by name and by structure.
class States {
 public:
  explicit States(Analyses& analyses);

  [[nodiscard]] std::span<const State> all() const { return states_; }
  /// Null if the input is none.
  [[nodiscard]] const State* of(const ValueInfo& input) const;
  /// The first cache of free length that new tokens extend; null if there is none.
  [[nodiscard]] const State* first_growing() const;
  /// The input that brings as many tokens as that cache gains; null if none does.
  [[nodiscard]] const ValueInfo* new_tokens() const { return new_tokens_; }
  /// Whether it reads token ids, or embeddings and a cache that are named as decoders name theirs.
  [[nodiscard]] bool is_decoder() const { return is_decoder_; }

 private:
  std::vector<State> states_;  // In the order of the inputs.
  const ValueInfo* new_tokens_ = nullptr;
  bool is_decoder_ = false;
};

/// The inputs whose elements reach `value` by being moved, joined or cut, or as the earlier state of the same layer.
/// Only a few steps are searched.
std::vector<const Value*> carried_into(const Value& value);

/// Whether the value, or a part of it, is where a recurrent layer starts.
bool is_initial_state(const Value& value);

/// Whether the value, perhaps rearranged or cast, is joined to another or padded.
bool is_lengthened(const Value& value);

}  // namespace onnxlint::axes
