#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "linter/diff/quantized_weights.h"
#include "linter/load/tensor_stream.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// A count sketch of a tensor: each value is added to one of a few sums, with a sum and a sign that its position picks
/// at random. The distance between two sketches estimates that between the tensors, even if few of their values differ.
/// It is exact for tensors that have no more values than there are sums.
struct Sketch {
  static constexpr std::size_t width = 128;

  std::vector<double> sums;  ///< No more than there are values.
  double squares = 0;        ///< The sum of the squares of the values.
  std::uint64_t count = 0;
  std::uint64_t not_finite = 0;  ///< These count as 0.
  std::uint32_t float_bits = 0;  ///< Those that are set in any `float`. Rounding leaves the lowest ones clear.
  double step = 0;               ///< If the values were dequantized: the root mean square of the scales.
};

/// Sketches each tensor of numbers while `Weights` reads it, so it must be asked for first.
class Sketches {
 public:
  explicit Sketches(Analyses& analyses);

  /// Absent unless all of the tensor was read.
  [[nodiscard]] std::optional<Sketch> of(const Tensor& tensor) const;

 private:
  void add(const Tensor& tensor, const Chunk& chunk) const;

  const QuantizedWeights& quantized_;
  mutable std::mutex adding_;
  mutable std::unordered_map<const Tensor*, Sketch> sketches_;
};

}  // namespace onnxlint
