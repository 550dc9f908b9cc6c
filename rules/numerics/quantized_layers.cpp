#include "rules/numerics/quantized_layers.h"

#include "linter/load/tensor_data.h"
#include "linter/ranges/consequences.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules {
namespace {

// The largest int32 that a float32 below it rounds to.
constexpr double saturated_bias = 0x1p31 - 128;
// The mean square of weights, as a share of the limit's. Uniform ones have 0.33 and a sine has 0.5; bell-shaped ones
// get to this only when four in ten are clipped.
constexpr double least_saturated_power = 0.6;
// The weights of a classifier for two classes gather near both ends too, but only clipping piles them on the last
// level.
constexpr double least_clipped_share = 0.2;
// Only a tensor that is under suspicion is read, and each of its weights then takes eight bytes.
constexpr std::size_t most_suspect_weights_read = 1 << 22;
// With fewer, each scale's own extreme makes up much of the mean.
constexpr std::uint64_t fewest_weights_of_a_scale = 16;
// Pixels that really span 255 steps move a layer by far more than this many do.
constexpr double fewest_input_steps = 12;
constexpr std::uint64_t most_filters_read_when_skipping = 4096;

void check_saturated_bias(const QuantizedLayer& layer, Context& context, Repeats& repeats) {
  if (context.get<Inference>().of(layer.bias).element != ElementType::int32) return;
  const ConstantOperand bias = constant_operand(layer.bias, context);
  if (!bias || std::max(-bias.stats->min, bias.stats->max) < saturated_bias) return;
  repeats.add("saturated bias", *layer.node, [&context, layer] {
    return context.report(*layer.node, "the bias {} of {} is clipped at the end of int32", *layer.bias, *layer.node)
        .note(
            "its scale is that of the input times that of the weights, which is tiny for a channel whose weights are "
            "near 0")
        .help("quantize with a `MinimumRealRange` or with one scale for the tensor, or exclude {}",
              quote(layer.node->label()));
  });
}

void check_bias_scale(const QuantizedLayer& layer, const Grid& weights, Context& context, Repeats& repeats) {
  const auto& inference = context.get<Inference>();
  if (!layer.data || inference.of(layer.bias).element != ElementType::int32) return;
  const auto is_one = [&](std::string_view name) {
    return !layer.node->attribute(name) || layer.node->attribute(name)->real() == 1.0F;
  };
  const std::optional<Grid> data = grid_of(*layer.data, inference);
  const std::optional<std::vector<double>> scales = inference.reals(layer.bias_scale);
  if (!data || !data->is_per_tensor() || !scales || !is_one("alpha") || !is_one("beta")) return;
  if (!weights.is_per_tensor() && scales->size() != weights.scales.size()) return;
  for (std::size_t i = 0; i < scales->size(); ++i) {
    const double actual = (*scales)[i];
    const double wanted = data->step() * weights.scales[weights.is_per_tensor() ? 0 : i];
    // A product of float16 scales may be subnormal.
    const double tolerance = (0.02 * wanted) + least_normal(inference.of(layer.bias_scale).element);
    if (!(std::abs(actual - wanted) > tolerance)) continue;
    repeats.add("bias scale", *layer.node, [&context, layer, actual, wanted] {
      return context
          .report(*layer.node,
                  "the bias scale {} of {} is {:g}, but the scales of its input and weights multiply to {:g}",
                  *layer.bias_scale, *layer.node, actual, wanted)
          .note(
              "a runtime that fuses the layer adds the integers as they are, which makes the bias {:.3g} times as "
              "large",
              wanted / actual)
          .gist("{} is not the product", *layer.bias_scale)
          .help("quantize the bias again with the product of the two scales");
    });
    return;
  }
}

void check_saturated_weights(const QuantizedLayer& layer, const Grid& grid, const TensorStats& stats, Context& context,
                             Repeats& repeats) {
  const Reals levels = values_of(grid.type);
  const double limit = levels.width() / 2;
  const double power = stats.deviation * stats.deviation / (limit * limit);
  const bool is_clipped = stats.min <= levels.low + 1 && stats.max >= levels.high;
  // Weights that have only two or three values are at the limits by design.
  const double share_of_zeros = static_cast<double>(stats.zeros) / static_cast<double>(stats.count);
  const double if_all_at_limits = (1 - share_of_zeros) * stats.max * stats.max;
  const double mean_square = (stats.deviation * stats.deviation) + (stats.mean * stats.mean);
  const bool is_ternary = levels.low < 0 && std::abs(mean_square - if_all_at_limits) < 1e-6 * if_all_at_limits;
  if (bits_of(grid.type) != 8 || !is_clipped || is_ternary || power < least_saturated_power ||
      stats.count < 4 * fewest_weights_of_a_scale || stats.count < fewest_weights_of_a_scale * grid.scales.size()) {
    return;
  }
  const Tensor* tensor = context.get<Inference>().of(layer.weights.integers).constant;
  const auto weights = tensor ? read_reals(context.model(), *tensor, most_suspect_weights_read) : std::nullopt;
  if (!weights) return;
  const auto is_at_limit = [&](double weight) { return weight <= stats.min || weight >= stats.max; };
  const double share =
      static_cast<double>(std::ranges::count_if(*weights, is_at_limit)) / static_cast<double>(stats.count);
  if (share < least_clipped_share) return;
  repeats.add("saturated weights", *layer.node, [&context, layer, share, &stats] {
    return context
        .report(*layer.node, "the weights {} of {} crowd at the ends of their range, so their scale clips them",
                *layer.weights.integers, *layer.node)
        .note("{:.0f}% of them are {:g} or {:g}", 100 * share, stats.min, stats.max)
        .gist("{} is clipped", *layer.weights.integers)
        .help("take the scale {} from these weights, and not from an override or another checkpoint",
              *layer.weights.scale);
  });
}

// Calibration on zeros gives an input the scale of 8-bit pixels, and the next layer a range that holds only its bias.
void check_blank_calibration(const QuantizedLayer& layer, const Grid& weights, const TensorStats& stats,
                             Context& context, Repeats& repeats) {
  const auto& inference = context.get<Inference>();
  const std::optional<Grid> data = layer.data ? grid_of(*layer.data, inference) : std::nullopt;
  const Node* quantizer = data ? layer.data->integers->producer : nullptr;
  if (!quantizer || !data->is_fallback() || !quantizer->input(0) || !quantizer->input(0)->is_required_input()) return;
  std::optional<Quantized> result = quantized_output(*layer.node);
  if (!result) {
    const std::vector<const Node*> path = path_to(layer.node->output(0), [](const Use& use) {
      return has_trait(*use.node, Trait::quantizes) ? ChainStep::found
                                                    : (use.node->is("Relu") ? ChainStep::pass : ChainStep::stop);
    });
    if (!path.empty()) result = quantized_output(*path.back());
  }
  const std::optional<Grid> output = result ? grid_of(*result, inference) : std::nullopt;
  if (!output || !output->is_per_tensor() || output->is_fallback()) return;
  // What one step of every input adds, at least: there are no fewer terms than the shorter side of the weights has.
  const Tensor* tensor = inference.of(layer.weights.integers).constant;
  if (!tensor || tensor->dims.size() < 2 || tensor->dims[0] < 1) return;
  const auto rows = static_cast<double>(tensor->dims[0]);
  const double per_row = static_cast<double>(stats.count) / rows;
  const double terms = has_trait(*layer.node, Trait::convolves) ? per_row : std::min(rows, per_row);
  const double gain = stats.deviation * std::ranges::min(weights.scales) * std::sqrt(terms);
  if (output->span().width() >= fewest_input_steps * gain) return;
  repeats.add("blank calibration", *quantizer, [&context, layer, quantizer, gain, span = output->span()] {
    return context
        .report(*quantizer, "input {} has a scale of exactly 1, which quantizers write for a tensor that was always 0",
                *quantizer->input(0))
        .note("one step of it moves the result of {} by about {:.2g}, whose whole range is {:.2g} to {:.2g}",
              *layer.node, gain, span.low + 0.0, span.high)
        .gist("not calibrated")
        .help("calibrate on real inputs, and not on zeros or an empty reader");
  });
}

// Pruning leaves large weights among the zeros. A scale that is too wide leaves only the smallest steps.
bool check_erased_weights(const QuantizedLayer& layer, const Grid& grid, const TensorStats& stats, Context& context,
                          Repeats& repeats) {
  const bool is_centred =
      std::ranges::count(grid.zero_points, 0) == std::ssize(grid.zero_points) && values_of(grid.type).low < 0;
  if (!is_centred || bits_of(grid.type) < 8 || !grid.is_per_tensor() || grid.is_fallback() ||
      stats.count < 4 * fewest_weights_of_a_scale)
    return false;
  const auto count = static_cast<double>(stats.count);
  const double others = count - static_cast<double>(stats.zeros) - 1;
  const double largest = std::max(-stats.min, stats.max);
  const double squares =
      (count * ((stats.deviation * stats.deviation) + (stats.mean * stats.mean))) - (largest * largest);
  if (others > 0.2 * count || (others < 4 && largest > 3) || squares > (4 * std::max(others, 0.0)) + 1) return false;
  repeats.add("erased weights", *layer.node, [&context, layer, &stats, step = grid.step()] {
    return context
        .report(*layer.node, "the scale {:g} rounds {} of the {} weights of {} to 0, and most others to one step", step,
                stats.zeros, stats.count, *layer.node)
        .gist("{} is erased", *layer.weights.integers)
        .help("take the scale {} from these weights, less any outlier, or quantize with `per_channel=True`",
              *layer.weights.scale);
  });
  return true;
}

// Pruning removes filters too, but seldom those of a depthwise convolution, and never nearly all.
void check_erased_filters(const QuantizedLayer& layer, const Grid& grid, const TensorStats& stats, Context& context,
                          Repeats& repeats) {
  const Tensor* tensor = context.get<Inference>().of(layer.weights.integers).constant;
  if (!grid.is_per_tensor() || !has_trait(*layer.node, Trait::convolves) || !tensor || tensor->dims.size() < 3) return;
  const auto filters = static_cast<std::size_t>(tensor->dims[0]);
  const Attribute* group = layer.node->attribute("group");
  const bool is_depthwise = tensor->dims[1] == 1 && group && group->integer() > 1;
  const double largest = std::max(stats.max - grid.zero_points.front(), grid.zero_points.front() - stats.min);
  // Only a tensor that is mostly near 0 is worth a look at its elements.
  if (filters < (is_depthwise ? 4 : 10) || bits_of(grid.type) < 8 || stats.deviation >= 0.35 * largest) return;
  if (!is_depthwise && stats.deviation >= 0.2 * largest) return;
  if (context.settings().skip_weights && stats.count > most_filters_read_when_skipping) return;
  const std::optional<std::vector<double>> weights = context.get<Inference>().reals(layer.weights.integers);
  if (!weights || weights->size() < filters) return;
  const std::size_t size = weights->size() / filters;
  std::size_t erased = 0;
  for (std::size_t filter = 0; filter < filters; ++filter) {
    const auto is_lost = [&](double weight) { return std::abs(weight - grid.zero_points.front()) <= 1; };
    if (std::ranges::all_of(std::span(*weights).subspan(filter * size, size), is_lost)) ++erased;
  }
  if (is_depthwise ? 4 * erased < 3 * filters : 10 * erased < 9 * filters) return;
  repeats.add("erased filters", *layer.node, [&context, layer, erased, filters] {
    return context
        .report(*layer.node, "{} of the {} filters of {} are rounded to about 0 by the one scale that they share",
                erased, filters, *layer.node)
        .note("the largest filter of {} sets the scale {}", *layer.weights.integers, *layer.weights.scale)
        .gist("{} is erased", *layer.weights.integers)
        .help("quantize with `per_channel=True`, or exclude {}", quote(layer.node->label()));
  });
}

}  // namespace

void check_quantized_layer(const QuantizedLayer& layer, Context& context, Repeats& repeats) {
  check_saturated_bias(layer, context, repeats);
  const std::optional<Grid> grid = grid_of(layer.weights, context.get<Inference>());
  if (!grid) return;
  check_bias_scale(layer, *grid, context, repeats);
  if (const ConstantOperand weights = constant_operand(layer.weights.integers, context)) {
    check_saturated_weights(layer, *grid, *weights.stats, context, repeats);
    check_blank_calibration(layer, *grid, *weights.stats, context, repeats);
    if (!check_erased_weights(layer, *grid, *weights.stats, context, repeats)) {
      check_erased_filters(layer, *grid, *weights.stats, context, repeats);
    }
  }
}

}  // namespace onnxlint::rules
