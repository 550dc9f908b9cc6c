#include "rules/interface/batch/sample_axes.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"

namespace onnxlint {
namespace {

// Element by element, or else unable to work across an axis without changing its size.
constexpr std::string_view on_any_input =
    " Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Concat Div Equal Gemm Greater GreaterOrEqual Less LessOrEqual "
    "MatMul Max Mean Min Mod Mul Or Pow PRelu Sub Sum Where Xor ";
// Likewise, but their other inputs are settings that hold for all samples.
constexpr std::string_view on_any_axis =
    " Abs Acos Acosh ArgMax ArgMin Asin Asinh Atan Atanh BitwiseNot Cast CastLike Ceil Celu Clip Cos Cosh "
    "DequantizeLinear Dropout Elu Erf Exp Expand Flatten Floor Gelu HardSigmoid HardSwish Identity IsInf IsNaN "
    "LeakyRelu Log MatMulInteger Mish Neg Not OneHot QLinearMatMul QuantizeLinear Reciprocal ReduceL1 ReduceL2 "
    "ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Relu Reshape "
    "Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Split Sqrt Squeeze Swish Tan Tanh ThresholdedRelu Tile "
    "Transpose Unsqueeze ";
constexpr std::string_view on_first_axis =
    " AveragePool BatchNormalization Conv ConvInteger ConvTranspose DepthToSpace GlobalAveragePool GlobalLpPool"
    " GlobalMaxPool GroupNormalization InstanceNormalization LpPool LRN MaxPool QLinearConv Resize SpaceToDepth "
    "Upsample ";
constexpr std::string_view along_one_axis = " Gather Hardmax LogSoftmax LpNormalization Softmax TopK ";
// ONNX Runtime's own, which its optimizer leaves in a model. Their data is the first input.
constexpr std::string_view fused_on_any_axis =
    " com.microsoft.BiasGelu com.microsoft.FastGelu com.microsoft.Gelu com.microsoft.MatMulNBits "
    "com.microsoft.QuickGelu ";
constexpr std::string_view fused_on_first_axis = " com.microsoft.FusedConv com.microsoft.FusedGemm ";

bool is_among(const Node& node, std::string_view operators) {
  return operators.find(fmt::format(" {} ", qualified_name(*node.op))) != std::string_view::npos;
}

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
  if (is_among(node, on_any_input) || (node.is("Gather") && input == 1)) return true;
  if (node.is("GridSample")) return axis == 0;
  if (node.is("LSTM") || node.is("GRU") || node.is("RNN")) {
    const bool is_data_or_state = input == 0 || input == 5 || input == 6;
    return is_data_or_state && axis == (definitions.integer(node, "layout") == 1 ? 0U : 1U);
  }
  if (input != 0) return false;
  if (is_among(node, on_any_axis) || is_among(node, fused_on_any_axis)) return true;
  if (is_among(node, fused_on_first_axis)) return axis == 0;
  if (is_among(node, on_first_axis)) return axis == 0 && !reaches_across_batch(node, definitions);
  if (node.is("Pad")) return pads_other_axes(node, axis, inference);
  if (node.is("Slice")) {
    const auto steps = node.input(4) ? inference.integers(node.input(4)) : std::vector<std::int64_t>();
    return steps && std::ranges::all_of(*steps, [](std::int64_t step) { return step > 0; });
  }

  const std::optional<std::int64_t> given = definitions.integer(node, "axis");
  const std::optional<std::size_t> rank = inference.of(node.input(0)).rank();
  if (!given || !rank) return false;
  const auto own = static_cast<std::size_t>(*given < 0 ? *given + static_cast<std::int64_t>(*rank) : *given);
  const bool flattens = definitions.version(node) < 13 && is_among(node, " Hardmax LogSoftmax Softmax ");
  if (flattens || node.is("LayerNormalization") || node.is("RMSNormalization")) return axis < own;
  return is_among(node, along_one_axis) && axis != own;
}

}  // namespace onnxlint
