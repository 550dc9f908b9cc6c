#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "linter/structure/analyses.h"

namespace onnxlint {

/// How stored numbers stand for real ones: by one scale, or by one for each index of an axis.
struct Quantization {
  std::vector<double> scales;
  std::vector<double> zero_points;  ///< As many.
  std::uint64_t run = 1;            ///< How many elements in a row share a scale.

  /// Turns the elements from index `first` on into what they stand for.
  void restore(std::span<double> values, std::uint64_t first) const;
  [[nodiscard]] double typical_step() const;
};

/// The stored tensors that nodes dequantize, so that they can be compared with what they were made from.
class QuantizedWeights {
 public:
  explicit QuantizedWeights(Analyses& analyses);

  /// Null if it is not quantized, or in blocks, or by scales that are computed or too many to hold.
  [[nodiscard]] const Quantization* of(const Tensor& tensor) const;
  [[nodiscard]] bool is_quantized(const Tensor& tensor) const { return quantized_.contains(&tensor); }
  /// Whether it is a scale or a zero point of a stored tensor.
  [[nodiscard]] bool is_scale(const Tensor& tensor) const { return scales_.contains(&tensor); }

 private:
  void add(const Value* data, const Value* scale, const Value* zero_point, std::int64_t axis);

  const Model& model_;
  std::unordered_map<const Tensor*, Quantization> by_tensor_;
  std::unordered_set<const Tensor*> quantized_;
  std::unordered_set<const Tensor*> scales_;
};

/// The tensor of an initializer or of a `Constant`, or null.
const Tensor* dense_tensor_of(const Value* value);

}  // namespace onnxlint
