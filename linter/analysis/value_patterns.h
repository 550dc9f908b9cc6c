#pragma once

// What the elements of a tensor say about where it came from. They are given in row-major order.

#include <cstdint>
#include <optional>
#include <span>

#include "linter/model/tensor.h"

namespace onnxlint {

enum class Noise : std::uint8_t { standard_normal, uniform };

/// Set if they have the moments of such noise and no order, as example inputs mostly do.
std::optional<Noise> noise_kind(std::span<const double> values);

/// Whether they were computed from their indices, as coordinates, anchors, frequencies and sines are: along some axis,
/// nearly every line that varies is monotonic, periodic or a sinusoid.
bool is_computed_table(const Tensor& tensor, std::span<const double> values);

/// Whether neighbours along some axis are alike. A table keeps that through a layer, and noise does not gain it.
bool varies_smoothly(const Tensor& tensor, std::span<const double> values);

}  // namespace onnxlint
