#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/ranges/consequences.h"
#include "linter/structure/definitions.h"
#include "rules/numerics/packed_weights.h"
#include "rules/numerics/quantized_layers.h"

namespace onnxlint::rules::quantization_range {
namespace {

// A value that is left with fewer steps than this is as good as erased.
constexpr double fewest_steps = 3;
// Scores a step apart then differ in weight by a factor of e^16.
constexpr double coarsest_score_step = 16;
// Calibration clips outliers on purpose, but not by this factor.
constexpr double most_clipping = 4;
// No activation is this large, so only a mask or an overflow can have stretched a range so far.
constexpr double largest_real_range = 1e18;

struct Activation {
  Quantized tensor;
  Grid grid;
  const Value* real = nullptr;  // What goes into `QuantizeLinear`. Null where an operator writes integers itself.

  [[nodiscard]] const Value& name() const { return real ? *real : *tensor.integers; }
  // Counted from 0, which every grid holds: a value that hardly varies still keeps its size.
  [[nodiscard]] double steps_for(const Reals& span) const { return hull(span, Reals::point(0)).width() / grid.step(); }
  // The node that a quantizer must leave alone.
  [[nodiscard]] const Node& maker() const { return real && real->producer ? *real->producer : *tensor.node; }
};

bool moves_integers(const Node& node) {
  return has_trait(node, Trait::rearranges | Trait::selects) || node.is("MaxPool");
}

class Checker {
 public:
  explicit Checker(Context& context)
      : context_(context),
        inference_(context.get<Inference>()),
        ranges_(ranges_of(context)),
        writers_(moves_integers) {}

  void run(std::span<const Node* const> nodes) {
    std::vector<Activation> activations;
    for (const Node* node : nodes) {
      for (const Quantized& input : quantized_inputs(*node)) check_pair(input);
      check_dynamic_pair(*node);
      check_packed_weights(*node, context_, repeats_);
      if (const std::optional<QuantizedLayer> layer = quantized_layer(*node))
        check_quantized_layer(*layer, context_, repeats_);
      if (std::optional<Activation> activation = activation_of(*node)) activations.push_back(std::move(*activation));
    }
    const bool is_uncalibrated = check_calibration(activations);
    for (const Activation& each : activations) {
      if (is_uncalibrated && each.grid.is_fallback()) continue;
      if (!check_mask(each) && !check_parts(each) && !check_erased(each) && !check_guard(each)) check_clipped(each);
    }
    report_masks();
    repeats_.report_all();
  }

 private:
  [[nodiscard]] std::optional<Activation> activation_of(const Node& node) const {
    const std::optional<Quantized> output = quantized_output(node);
    std::optional<Grid> grid = output ? grid_of(*output, inference_) : std::nullopt;
    const Value* real = has_trait(node, Trait::quantizes) ? node.input(0) : nullptr;
    if (!grid || !grid->is_per_tensor() || bits_of(grid->type) < 8 || ranges_.of(real).is_constant) return std::nullopt;
    return Activation{*output, std::move(*grid), real};
  }

  // Scales for each channel or block must be laid over the tensor in the same way by both.
  bool check_layout(const Quantized& writer, const Quantized& reader) {
    const std::optional<std::size_t> rank = inference_.of(reader.integers).rank();
    const bool are_nodes_of_a_pair =
        has_trait(*writer.node, Trait::quantizes) && has_trait(*reader.node, Trait::dequantizes);
    if (!are_nodes_of_a_pair || !rank || writer.scale != reader.scale ||
        inference_.of(reader.scale).count().number() <= 1)
      return false;
    for (const std::string_view name : {"axis", "block_size"}) {
      const auto value_at = [&](const Node& node) {
        const std::int64_t value = context_.get<Definitions>().integer(node, name).value_or(name == "axis" ? 1 : 0);
        return value < 0 ? value + static_cast<std::int64_t>(*rank) : value;
      };
      if (value_at(*writer.node) == value_at(*reader.node) || reader.node->graph->function) continue;
      repeats_.add("layout", *reader.node, [=, this, then = value_at(*writer.node), now = value_at(*reader.node)] {
        return context_
            .report(*reader.node, "{} reads {} with `{}` {}, but {} wrote it with {}", *reader.node, *reader.integers,
                    name, now, *writer.node, then)
            .note("elements get the scales of other channels or blocks")
            .help("give both nodes the same `{}`", name);
      });
      return true;
    }
    return false;
  }

  void check_pair(const Quantized& reader) {
    const Value* start = writers_.of(reader.integers);
    const std::optional<Quantized> writer =
        start && start->producer ? quantized_output(*start->producer) : std::nullopt;
    if (writer && start == reader.integers && check_layout(*writer, reader)) return;
    if (!writer || (writer->scale == reader.scale && writer->zero_point == reader.zero_point)) return;
    const std::optional<Grid> written = grid_of(*writer, inference_);
    const std::optional<Grid> read = grid_of(reader, inference_);
    if (!written || !read || written->scales.size() != read->scales.size()) return;
    if (start != reader.integers && !read->is_per_tensor()) return;
    for (std::size_t i = 0; i < read->scales.size(); ++i) {
      const bool scales_agree = std::abs(written->scales[i] - read->scales[i]) <= 0.02 * written->scales[i];
      if (scales_agree && std::abs(written->zero_points[i] - read->zero_points[i]) <= 1) continue;
      const double then = (scales_agree ? written->zero_points : written->scales)[i];
      const double now = (scales_agree ? read->zero_points : read->scales)[i];
      repeats_.add("pair", *reader.node, [=, this] {
        return context_
            .report(*reader.node, "{} reads {} with a {} of {:g}, but {} wrote it with {:g}", *reader.node,
                    *reader.integers, scales_agree ? "zero point" : "scale", now, *writer->node, then)
            .note("{}", scales_agree ? fmt::format("every value is shifted by {:g} steps", then - now)
                                     : fmt::format("every value is multiplied by {:.3g}", now / then))
            .gist("{} disagrees", *reader.integers)
            .help("give both nodes the same scale and zero point");
      });
      return;
    }
  }

  // The zero point that comes with the integers is 0 only in a call whose data are not negative.
  void check_dynamic_pair(const Node& reader) {
    const Value* start = writers_.of(reader.input(0));
    const Node* writer = start ? start->producer : nullptr;
    if (!writer || !writer->is("DynamicQuantizeLinear") || start != writer->output(0)) return;
    const bool is_fused = reader.op->type == "MatMulIntegerToFloat";
    if (!is_fused && !reader.is("MatMulInteger") && !reader.is("ConvInteger") && !has_trait(reader, Trait::dequantizes))
      return;
    const Value* zero_point = writers_.of(reader.input(is_fused ? 4 : 2));
    const Node* other = zero_point ? zero_point->producer : nullptr;
    const bool is_of_other_data = other && other->is("DynamicQuantizeLinear") && other->input(0) != writer->input(0);
    // A graph may also subtract the zero point by itself.
    const bool is_dropped =
        (!zero_point || is_stored_constant(*zero_point)) && (!writer->output(2) || writer->output(2)->uses.empty());
    const ValueRange& data = ranges_.of(writer->input(0));
    const bool gets_negative = data.nature.is_signed || (data.reach && data.reach.span.low < 0);
    if (!gets_negative || (!is_dropped && !is_of_other_data)) return;
    repeats_.add("dynamic pair", reader, [this, &reader, writer] {
      return context_
          .report(reader, "{} reads {} without the zero point that {} chose for it", reader, *reader.input(0), *writer)
          .note("{} has negative elements, so every value is shifted", *writer->input(0))
          .gist("{} disagrees", *reader.input(0))
          .help("pass the third output of {} as the zero point", quote(writer->label()));
    });
  }

  bool check_calibration(std::span<const Activation> activations) {
    std::vector<const Node*> nodes;
    std::size_t fractional = 0;
    for (const Activation& each : activations) {
      // Pixels and flags are whole numbers, for which a scale of 1 is right.
      if (ranges_.of(each.real).nature.is_whole || (each.real && !each.real->producer)) continue;
      ++fractional;
      if (each.grid.is_fallback()) nodes.push_back(each.tensor.node);
    }
    if (nodes.size() < 2 || 2 * nodes.size() < fractional) return false;
    context_
        .report(*nodes.front(),
                "{} of {} activations have a scale of exactly 1, which quantizers write for a tensor that was always 0",
                nodes.size(), fractional)
        .note("each is rounded to whole numbers, first by {}", *nodes.front())
        .gist("not calibrated")
        .help("calibrate on real inputs, and not on zeros or an empty reader");
    return true;
  }

  [[nodiscard]] static std::vector<const Node*> path_to_softmax(const Activation& activation) {
    return path_to(activation.tensor.integers, [](const Use& use) {
      if (has_trait(*use.node, Trait::softmax) || use.node->op->type == "QLinearSoftmax") return ChainStep::found;
      const bool passes = use.input == 0 && has_trait(*use.node, Trait::rearranges | Trait::casts | Trait::quantizes |
                                                                     Trait::dequantizes);
      return passes ? ChainStep::pass : ChainStep::stop;
    });
  }

  // A mask by itself has only two values, and loses nothing until the scores are added.
  bool check_mask(const Activation& activation) {
    const ValueRange& real = ranges_.of(activation.real);
    const double step = activation.grid.step();
    const bool is_huge = activation.grid.span().magnitude() > largest_real_range;
    const bool is_coarse =
        step >= (real.reach.is_mask ? 1 : coarsest_score_step) && !path_to_softmax(activation).empty();
    if (is_coarse || (is_huge && real.nature.is_derived && real.reach.is_mask)) {
      masked_.push_back(&activation);
    } else if (is_huge && !real.reach.is_mask && activation.grid.span().high > largest_real_range &&
               activation.grid.span().low > -largest_real_range) {
      repeats_.add("huge", *activation.tensor.node, [this, &activation] {
        return report_step(activation, "which rounds every ordinary value to 0")
            .note("calibration must have met an overflow or a filler")
            .help("mend that in the float model, or exclude {}", quote(activation.maker().label()));
      });
    }
    return is_coarse || is_huge;
  }

  void report_masks() {
    if (masked_.empty()) return;
    const Activation& first = *masked_.front();
    std::vector<const Node*> excluded;
    for (const Activation* each : masked_) {
      excluded.push_back(&each->maker());
      if (const std::vector<const Node*> path = path_to_softmax(*each); !path.empty()) excluded.push_back(path.back());
    }
    Report report = report_step(first, "which rounds the scores of a softmax to the same number");
    report.note("its range is {}, as when calibration takes in the fill of a mask", first.grid.span());
    if (masked_.size() > 1) report.note("the same goes for {}", count_of(masked_.size() - 1, "more tensor"));
    report.help("put {} in `nodes_to_exclude`, or quantize only the matrix products", labels_of(excluded, 24));
  }

  Report report_step(const Activation& activation, std::string_view effect) {
    const Node& node = *activation.tensor.node;
    return context_
        .report(node, "{} quantizes {} in steps of {:g}, {}", node, activation.name(), activation.grid.step(), effect)
        .gist("{} is too coarse", activation.name());
  }

  struct Part {
    const Value* value = nullptr;
    Reals span;
  };

  // The tensors that a concatenation puts under one scale.
  [[nodiscard]] std::vector<Part> parts_of(const Activation& activation) const {
    std::vector<Part> parts;
    if (activation.tensor.node->op->type == "QLinearConcat") {
      for (const Quantized& input : quantized_inputs(*activation.tensor.node)) {
        const std::optional<Grid> grid = grid_of(input, inference_);
        if (grid && grid->is_per_tensor() && input.integers->producer) parts.push_back({input.integers, grid->span()});
      }
    } else if (const Value* start = writers_.of(activation.real);
               start && start->producer && start->producer->is("Concat")) {
      for (const Value* input : start->producer->inputs) {
        const ValueRange& range = ranges_.of(input);
        if (input && !range.is_constant)
          parts.push_back({input, range.reach.grounds == Grounds::measured ? range.reach.span : range.bounds});
      }
    }
    return parts;
  }

  // Through the pair of nodes that quantize it.
  [[nodiscard]] static const Node* maker_of(const Value* value) {
    for (int steps = 0;
         steps < 2 && value && value->producer && has_trait(*value->producer, Trait::quantizes | Trait::dequantizes);
         ++steps) {
      value = value->producer->input(0);
    }
    return value ? value->producer : nullptr;
  }

  bool check_parts(const Activation& activation) {
    for (const Part& part : parts_of(activation)) {
      const double steps = activation.steps_for(part.span);
      // Among learned features, a faint one may just not matter.
      const bool is_meant =
          ranges_.of(part.value).nature.is_fraction || (part.span.high > 0.5 && part.span.magnitude() < 1.01);
      if (steps == 0 || steps >= (is_meant ? fewest_steps : 1) ||
          (activation.real && ranges_.of(part.value).nature.is_whole))
        continue;
      const Value* start = activation.real ? writers_.of(activation.real) : activation.tensor.integers;
      repeats_.add("parts", *activation.tensor.node, [this, &activation, part, start] {
        const Node* maker = maker_of(part.value);
        return report_step(activation, fmt::format("but a part of it holds only {:.3g} to {:.3g}", part.span.low + 0.0,
                                                   part.span.high))
            .note("{} joins {} to far larger values, and they share one scale", *start->producer,
                  maker ? fmt::format("the result of {}", *maker) : in_words(*part.value))
            .help("make the parts separate outputs, bring them to one size, or exclude {}",
                  quote(start->producer->label()));
      });
      return true;
    }
    return false;
  }

  bool check_erased(const Activation& activation) {
    const ValueRange& real = ranges_.of(activation.real);
    if (real.nature.is_position && activation.grid.step() > 1.01) {
      repeats_.add("positions", *activation.tensor.node, [this, &activation] {
        return report_step(activation, "which merges neighbouring positions")
            .help("exclude the nodes that compute with them");
      });
      return true;
    }
    const bool is_measured = real.reach.grounds == Grounds::measured;
    const bool is_stated = activation.real && activation.real->is_required_input() && real.reach.span.width() > 0;
    const Reals span = is_measured ? real.reach.span : real.bounds;
    const double steps = activation.steps_for(span);
    if (!(real.nature.is_fraction || is_stated || is_measured) || real.nature.is_whole || steps == 0 ||
        steps >= fewest_steps)
      return false;
    repeats_.add("erased", *activation.tensor.node, [this, &activation, span] {
      return report_step(activation, fmt::format("but it holds only {:.3g} to {:.3g}", span.low + 0.0, span.high))
          .help("calibrate again on data like that which the model will get, or exclude {}",
                quote(activation.maker().label()));
    });
    return true;
  }

  bool check_guard(const Activation& activation) {
    const double least = ranges_.of(activation.real).bounds.low;
    if (least <= 0 || least >= activation.grid.step() / 2) return false;
    const std::vector<const Node*> path = path_to_victim_of_zero(activation.tensor.integers);
    // A variance or a norm is seldom near its floor, but a spectrum is in every pause.
    const Blank& blank = ranges_.of(activation.real).blank;
    const bool is_ordinary = blank.input && blank.is_ordinary && blank.span.high < activation.grid.step() / 2;
    if (path.empty() || !(path.back()->is("Log") || is_ordinary)) return false;
    repeats_.add("guard", *activation.tensor.node, [this, &activation, least, path] {
      return report_step(activation, fmt::format("which rounds its floor of {:.3g} to 0", least))
          .note("{} then gets an exact 0, and its result is not finite", *path.back())
          .trail(path)
          .help("exclude {} and {}, with the nodes that compute the small values", quote(activation.maker().label()),
                quote(path.back()->label()));
    });
    return true;
  }

  void check_clipped(const Activation& activation) {
    const Reached& reach = ranges_.of(activation.real).reach;
    if (!reach || reach.is_mask || reach.grounds == Grounds::saturation) return;
    const Reals span = activation.grid.span();
    // Quantizers fold a `Relu` or `Relu6` into the range.
    const bool may_be_relu = span.low == 0 && activation.real->producer;
    const bool clips_high =
        reach.span.high > most_clipping * span.magnitude() && !(may_be_relu && std::abs(span.high - 6) < 0.1);
    const bool clips_low =
        !may_be_relu && -reach.span.low > (span.low == 0 ? span.high / 2 : most_clipping * span.magnitude());
    if (!clips_high && !clips_low) return;
    repeats_.add("clipped", *activation.tensor.node, [this, &activation, &reach, span] {
      const Node& node = *activation.tensor.node;
      Report report = context_.report(node, "{} clips {} to {:.3g} to {:.3g}, but it holds {}", node, activation.name(),
                                      span.low + 0.0, span.high, reach.span);
      if (const std::string grounds = grounds_of(reach, context_); !grounds.empty()) report.note("{}", grounds);
      return report.gist("{} is clipped", activation.name())
          .help("calibrate again, on data that is prepared as it will be in use");
    });
  }

  Context& context_;
  const Inference& inference_;
  const Ranges& ranges_;
  ChainStarts writers_;
  std::vector<const Activation*> masked_;
  Repeats repeats_;
};

void check(const Model& model, Context& context) {
  if (!uses_any(model, is_quantized)) return;
  Checker(context).run(
      nodes_that_count(context, [&](const Operator& op) { return is_quantized(op) || has_trait(op, Trait::layer); }));
}

}  // namespace

extern const Rule rule{
    .id = "quantization-range",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary =
                "A quantization scale erases or clips the values that it carries, or disagrees with its partner.",
            .why =
                "The model runs, and its results are wrong. Calibration that takes in an attention mask rounds every "
                "score to 0. Boxes and scores in one tensor share a scale that leaves the scores nothing, and an "
                "epsilon is rounded away before a logarithm. The rule also finds scales that were never calibrated, "
                "integers that are read with another scale than they were written with, a bias whose scale is not the "
                "product of the other two or that fills int32, and weights that are clipped, erased or packed with the "
                "wrong sign.",
            .remedy =
                "Exclude the nodes that the finding names, with `nodes_to_exclude` in ONNX Runtime's quantizer, or "
                "calibrate again on real inputs.",
            .quiet = "A `Relu` that is folded into a range, a value that is quantized again with another scale, and "
                     "pruned weights. A scale that is 0 or not finite is `invalid-quantization`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,4] x) => (float[N,4] y) <float scale = {2.5}> {
  score = Sigmoid(x)
  level = QuantizeLinear(score, scale)
  y = DequantizeLinear(level, scale)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::quantization_range
