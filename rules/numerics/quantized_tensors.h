#pragma once

// One view of quantized tensors, whether `QuantizeLinear` and `DequantizeLinear` wrap the operators or the operators
// take the scales themselves.

#include <optional>
#include <vector>

#include "linter/ranges/reals.h"
#include "linter/shapes/inference.h"

namespace onnxlint::rules {

/// A tensor of integers, and how one node maps them to real numbers.
struct Quantized {
  const Node* node = nullptr;
  const Value* integers = nullptr;
  const Value* scale = nullptr;
  const Value* zero_point = nullptr;  ///< Null for 0.
};

/// The numbers of a `Quantized`.
struct Grid {
  ElementType type = ElementType::undefined;
  std::vector<double> scales;
  std::vector<double> zero_points;  ///< As many as the scales.

  [[nodiscard]] bool is_per_tensor() const { return scales.size() == 1; }
  /// What quantizers write for a tensor that was 0 throughout.
  [[nodiscard]] bool is_fallback() const {
    return is_per_tensor() && step() == 1 && (zero_points.front() == 0 || span().low == 0);
  }
  /// These two are for a grid that is per tensor.
  [[nodiscard]] double step() const { return scales.front(); }
  [[nodiscard]] Reals span() const;
};

/// Whether the operator reads or writes integers that stand for real numbers.
bool is_quantized(const Operator& op);

/// What the node writes as integers, if anything.
std::optional<Quantized> quantized_output(const Node& node);
/// What it reads as integers, with the data before the weights.
std::vector<Quantized> quantized_inputs(const Node& node);

/// Absent unless the type is an integer's, and the parameters are known and usable.
std::optional<Grid> grid_of(const Quantized& tensor, const Inference& inference);

/// A convolution or product of matrices whose data and weights are both quantized, or only its weights.
struct QuantizedLayer {
  const Node* node = nullptr;
  std::optional<Quantized> data;
  Quantized weights;
  const Value* bias = nullptr;        ///< Its integers.
  const Value* bias_scale = nullptr;  ///< Null where the operator implies it.
};

std::optional<QuantizedLayer> quantized_layer(const Node& node);

}  // namespace onnxlint::rules
