#include "rules/interface/batch/sample_axes.h"

#include <algorithm>

#include "linter/ops/traits.h"

namespace onnxlint {
namespace {

// Pads that add up to nothing keep the size, and still shift the samples.
bool pads_other_axes(const Node& node, std::size_t axis, const Inference& inference) {
  const auto rank = static_cast<std::int64_t>(*inference.of(node.input(0)).rank());
  const auto pads = inference.list(node, "pads", 1);
  const auto axes = inference.list(node, "axes", 3);
  if (!pads || !axes || pads->empty()) return false;
  for (std::size_t i = 0; i < pads->size(); ++i) {
    const std::int64_t padded = axes->empty() ? static_cast<std::int64_t>(i) : (*axes)[i % axes->size()] + rank;
    if ((*pads)[i] != 0 && std::cmp_equal(padded % rank, axis)) return false;
  }
  return true;
}

// Further outputs are a batch's statistics, or positions in the whole tensor. A crop may shift the first axis too.
bool reaches_across_batch(const Node& node, const Definitions& definitions) {
  return std::ranges::any_of(node.outputs.subspan(1), [](const Value* output) { return output != nullptr; }) ||
         definitions.integer(node, "training_mode").value_or(0) != 0 || definitions.integer(node, "is_test") == 0 ||
         definitions.string(node, "coordinate_transformation_mode") == "tf_crop_and_resize";
}

}  // namespace

bool keeps_samples_apart(const Node& node, std::size_t input, std::size_t axis, const Definitions& definitions,
                         const Inference& inference) {
  if (node.op->function) return false;
  // Element by element, or else unable to work across an axis without changing its size.
  if (has_trait(node, Trait::broadcasts) || node.is("Concat") || node.is("Gemm") || node.is("MatMul")) return true;
  if (node.is("Gather") && input == 1) return true;
  if (node.is("GridSample")) return axis == 0;
  if (has_trait(node, Trait::recurrent)) {
    const bool is_data_or_state = input == 0 || input == 5 || input == 6;
    return is_data_or_state && axis == (definitions.integer(node, "layout") == 1 ? 0U : 1U);
  }
  if (input != 0) return false;
  // Likewise, but their other inputs are settings that hold for all samples.
  constexpr Trait on_any_axis = Trait::elementwise | Trait::rearranges | Trait::reduces | Trait::matrix_product;
  if (has_trait(node, on_any_axis) || node.is("OneHot") || node.is("Split")) return true;
  if (has_trait(node, Trait::per_sample)) return axis == 0 && !reaches_across_batch(node, definitions);
  if (node.is("Pad")) return pads_other_axes(node, axis, inference);
  if (node.is("Slice")) {
    const auto steps = node.input(4) ? inference.integers(node.input(4)) : std::vector<std::int64_t>();
    return steps && std::ranges::all_of(*steps, [](std::int64_t step) { return step > 0; });
  }

  const std::optional<std::int64_t> given = definitions.integer(node, "axis");
  const std::optional<std::size_t> rank = inference.of(node.input(0)).rank();
  if (!given || !rank) return false;
  const auto own = static_cast<std::size_t>(*given < 0 ? *given + static_cast<std::int64_t>(*rank) : *given);
  const bool flattens = definitions.version(node) < 13 && has_trait(node, Trait::softmax);
  if (flattens || has_trait(node, Trait::from_axis)) return axis < own;
  return has_trait(node, Trait::along_axis) && axis != own;
}

}  // namespace onnxlint
