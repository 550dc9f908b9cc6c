#pragma once

// Checks of scales and zero points, for the standard's operators and ONNX Runtime's alike.

#include <optional>
#include <string_view>

#include "linter/shapes/call.h"

namespace onnxlint {

/// Reports a scale that is not finite and positive.
void check_scale_values(const Call& call, std::size_t input);
/// A parameter of a whole tensor or, if `channels` is given, of each of that many output channels.
void check_parameter(Call& call, std::size_t input, std::string_view role, const std::optional<Expr>& channels = {});
/// A matrix may have parameters for each row if it is on the left, and for each column if it is on the right.
void check_matrix_parameter(Call& call, std::size_t input, std::string_view role, std::size_t matrix);
/// A scale and its zero point, each as `check_parameter` takes them.
void check_tensor_quantization(Call& call, std::size_t scale, std::size_t zero_point,
                               const std::optional<Expr>& channels = {});

}  // namespace onnxlint
