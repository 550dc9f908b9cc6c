#include "rules/numerics/packed_weights.h"

#include <array>

#include "linter/load/tensor_data.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules {
namespace {

constexpr std::uint64_t fewest_packed_bytes = 64;
// Bytes that are spread evenly have a deviation of 74, and those of bell-shaped weights less.
constexpr double least_crowded_deviation = 84;
// Only a tensor that is under suspicion is read, and each of these bytes then takes eight.
constexpr std::size_t most_packed_bytes_read = 1 << 22;

// The share of the weights in each quarter of the range. Absent if there are so few levels that their places are a
// design, as with ternary weights.
std::optional<std::array<double, 4>> quarters_of(const Tensor& bytes, std::int64_t bits, const Model& model) {
  const auto values = read_integers(model, bytes, most_packed_bytes_read);
  if (!values) return std::nullopt;
  std::array<double, 4> shares{};
  std::array<bool, 16> is_used{};
  for (const std::int64_t byte : *values) {
    // The upper four bits are a whole weight, or the leading part of one.
    const auto level = static_cast<std::size_t>(byte) / 16;
    is_used.at(level) = true;
    shares.at(level / 4) += 1 / static_cast<double>(values->size());
  }
  return std::ranges::count(is_used, true) >= (bits == 4 ? 8 : 6) ? std::optional(shares) : std::nullopt;
}

void check_crowded_levels(const Node& node, const ConstantOperand& bytes, Context& context, Repeats& repeats) {
  const std::int64_t bits = context.get<Definitions>().integer(node, "bits").value_or(4);
  const Tensor* tensor = context.get<Inference>().of(bytes.origin).constant;
  if ((bits != 4 && bits != 8) || bytes.stats->deviation < least_crowded_deviation || !tensor) return;
  if (context.get<Definitions>().integer(node, "weight_prepacked").value_or(0) != 0) return;
  const auto quarters = quarters_of(*tensor, bits, context.model());
  if (!quarters || std::min(quarters->front(), quarters->back()) < 0.25) return;
  const double share = quarters->front() + quarters->back();
  if (share < 0.65) return;
  repeats.add("crowded levels", node, [&context, &node, origin = bytes.origin, share] {
    return context.report(node, "the weights {} of {} crowd at the ends of their range", *origin, node)
        .note("{:.0f}% lie in the outer quarters, as when signed numbers are read as unsigned or a scale clips them",
              100 * share)
        .gist("{} is misread or clipped", *origin)
        .help("add the zero point to each weight before packing it, and take each scale from its block's extreme");
  });
}

}  // namespace

void check_packed_weights(const Node& node, Context& context, Repeats& repeats) {
  const bool gathers = node.op->type == "GatherBlockQuantized";
  const bool has_codes = node.op->type == "MatMulBnb4";
  if (!gathers && !has_codes && node.op->type != "MatMulNBits") return;
  const ConstantOperand weights = constant_operand(node.input(gathers ? 0 : 1), context);
  const ConstantOperand scales = constant_operand(node.input(2), context);
  if (!weights || !scales || weights.stats->count < fewest_packed_bytes) return;
  // An adapter that starts from zeros has scales of 0 too, but then its levels are all the same.
  if (scales.stats->zeros == scales.stats->count && weights.stats->deviation > 0 && !node.input(3)) {
    repeats.add("zero scales", node, [&context, &node, weights, scales] {
      return context.report(node, "the scales {} of {} are all 0, which erases its weights", *scales.origin, node)
          .note("the levels in {} vary, so the weights were not 0", *weights.origin)
          .gist("{} is erased", *weights.origin)
          .help("quantize the float32 model again, and keep the scales in a type that holds them");
    });
  } else if (!has_codes && context.get<Inference>().of(weights.origin).element == ElementType::uint8) {
    check_crowded_levels(node, weights, context, repeats);
  }
}

}  // namespace onnxlint::rules
