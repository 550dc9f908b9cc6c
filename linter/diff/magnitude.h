#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "linter/diff/weight_digest.h"

namespace onnxlint {

/// How far the values of a weight have moved.
struct Magnitude {
  enum class Cause : std::uint8_t {
    other,         ///< More than the others explain, as after training.
    rounding,      ///< No more than the precision of a floating-point type.
    quantization,  ///< No more than half a step of the scale.
    rearranged,    ///< The values have the same extremes, mean and norm, as after a transposition.
  };

  Cause cause = Cause::other;
  /// The Euclidean norm of the difference over that of the old values, or of the new ones if the old were all 0.
  /// It is 0 for `rearranged`.
  double relative = 0;
};

std::string_view in_words(Magnitude::Cause cause);

/// Absent if the values cannot be set side by side.
std::optional<Magnitude> magnitude_of(const WeightDigest& before, const WeightDigest& after);

}  // namespace onnxlint
