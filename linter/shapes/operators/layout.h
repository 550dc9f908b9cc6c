#pragma once

// Follows the values of small tensors as the operators move and combine their elements.

#include <optional>
#include <vector>

#include "linter/shapes/call.h"

namespace onnxlint {

/// Picks elements of a row-major tensor: each step along an axis of the result moves by that axis's stride.
struct View {
  std::vector<std::int64_t> strides;
  std::int64_t offset = 0;
};

/// The view that leaves a tensor as it is. `dims` must all be numbers.
View whole_view(Dims dims);

/// The elements of a result of shape `dims`, which must be small.
std::vector<Expr> pick(Dims values, const View& view, Dims dims);

/// The input's values broadcast to `dims`; absent if they are unknown or `dims` is not small.
std::optional<std::vector<Expr>> broadcast_values(const Call& call, std::size_t input, Dims dims);

/// Computes the values of an elementwise operator's output, if that is small and they can be known.
void compute_elementwise_values(Call& call);

}  // namespace onnxlint
