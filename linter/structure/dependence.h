#pragma once

#include <cstdint>
#include <vector>

#include "linter/ops/traits.h"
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

  class Flow;

  std::vector<std::uint8_t> sources_;
};

}  // namespace onnxlint
