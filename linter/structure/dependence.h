#pragma once

#include <cstdint>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// What each value can vary with. It errs towards "varies": a value is constant only if that is certain.
class Dependence {
 public:
  explicit Dependence(Analyses& analyses);

  /// Whether the elements of an input can change it.
  [[nodiscard]] bool on_input_data(const Value& value) const { return (sources_[value.id] & input_data) != 0; }
  /// Whether an input's elements or shape can.
  [[nodiscard]] bool on_input(const Value& value) const {
    return (sources_[value.id] & (input_data | input_shape)) != 0;
  }
  /// The same on every run: it depends on no input, not even one with a default, no randomness and no unknown operator.
  [[nodiscard]] bool is_constant(const Value& value) const { return sources_[value.id] == 0; }

 private:
  static constexpr std::uint8_t input_data = 1;
  static constexpr std::uint8_t input_shape = 2;
  static constexpr std::uint8_t other = 4;  // Chance, an unknown operator, or a default that a caller may override.

  void trace(const Graph& graph, std::uint8_t of_inputs, Analyses& analyses);

  std::vector<std::uint8_t> sources_;
};

/// Whether the node draws random numbers by its nature. Dropout does so only when training.
bool is_random(const Node& node);

/// Whether the node reads nothing but the shape or type of its input at `index`.
bool ignores_elements(const Node& node, std::size_t index);

}  // namespace onnxlint
