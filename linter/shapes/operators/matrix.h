#pragma once

#include <optional>
#include <vector>

#include "linter/shapes/call.h"

namespace onnxlint {

/// One side of a matrix product: the input that messages name, and its shape after any transposition.
struct Factor {
  std::size_t input = 0;
  Shape dims;
};

/// The shape of `numpy.matmul(a, b)`; absent if a rank is unknown. Throws if they cannot be multiplied.
std::optional<std::vector<Expr>> matmul_shape(Call& call, const Factor& a, const Factor& b);
/// Gives the first output the shape of the product of two inputs.
void infer_matmul(Call& call, std::size_t a, std::size_t b);
/// Gives the first output the shape of `Gemm`, after `transA` and `transB`, and checks the optional `bias`.
void infer_gemm(Call& call, std::size_t a, std::size_t b, std::size_t bias);

}  // namespace onnxlint
