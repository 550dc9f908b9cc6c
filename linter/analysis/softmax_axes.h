#pragma once

#include <cstddef>
#include <optional>

#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {

/// The axes over which a Softmax, LogSoftmax or Hardmax normalises.
struct SoftmaxAxes {
  std::size_t first = 0;
  Dims sizes;  ///< Of `first` and, before opset 13, of every axis after it.
};

/// Absent if the input's rank is unknown or the axis is out of range.
inline std::optional<SoftmaxAxes> softmax_axes(const Node& node, const Definitions& definitions,
                                               const Inference& inference) {
  const Facts& input = inference.of(node.input(0));
  const std::optional<std::int64_t> axis = definitions.integer(node, "axis");
  const auto rank = static_cast<std::int64_t>(input.rank().value_or(0));
  if (!axis || *axis < -rank || *axis >= rank || input.is_assumed) return std::nullopt;
  const auto first = static_cast<std::size_t>(*axis < 0 ? *axis + rank : *axis);
  return SoftmaxAxes{first, input.shape->subspan(first, definitions.version(node) >= 13 ? 1 : std::dynamic_extent)};
}

}  // namespace onnxlint
