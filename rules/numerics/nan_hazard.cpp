#include <unordered_set>

#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/ranges/consequences.h"
#include "linter/ranges/half_hazards.h"
#include "rules/numerics/repeats.h"

namespace onnxlint::rules::nan_hazard {
namespace {

// A tensor has elements of at least this many times its usual size.
constexpr double ordinary_outlier = 3;

bool divides(const Node& node) { return node.is("Div") || node.is("Reciprocal"); }
const Value* operand_of(const Node& node) { return node.input(node.is("Div") ? 1 : 0); }

class Checker {
 public:
  explicit Checker(Context& context)
      : context_(context), inference_(context.get<Inference>()), ranges_(ranges_of(context)) {
    if (!has_half_values(context.analyses())) return;
    // These are reported with the overflow or underflow that causes them.
    const HalfHazards hazards(context.analyses(), Conversion::done);
    for (const HalfHazard& hazard : hazards.all()) {
      if (!hazard.is_likely) continue;
      explained_.insert(hazard.node);
      explained_.insert(hazard.path.begin(), hazard.path.end());
    }
  }

  void run(std::span<const Node* const> nodes) {
    for (const Node* node : nodes) check(*node);
    repeats_.report_all();
  }

 private:
  void check(const Node& node) {
    const ValueRange& operand = ranges_.of(operand_of(node));
    if (operand.is_constant || explained_.contains(&node) || check_measured(node)) return;
    if (node.is("Exp")) {
      check_exponential(node, operand);
    } else if (has_trait(node, Trait::softmax)) {
      check_masked_row(node, operand);
    } else if (has_trait(node, Trait::normalizes)) {
      check_flat_input(node, operand);
    } else if (!check_zero(node, operand) && !divides(node)) {
      check_domain(node, operand);
    }
  }

  [[nodiscard]] bool harms(const Node& node, Spoil spoil) const { return does_harm(node, spoil, ranges_, inference_); }
  [[nodiscard]] bool is_measured(const Node& node) const { return ranges_.measured(node.output(0)) != nullptr; }

  // A branch may be there just to keep the bad input out, and measurements show what the data really holds.
  void add(const Node& node, std::string_view cause, bool is_likely, const Repeats::Reporter& reporter) {
    const bool is_warning = is_likely && !is_measured(node) && !(node.graph->owner && node.graph->owner->is("If"));
    if (!is_likely && is_measured(node)) return;
    repeats_.add(fmt::format("{} {} {}", node.op->type, cause, is_warning), node, [this, &node, reporter, is_warning] {
      Report report = reporter();
      if (const Measured* seen = ranges_.measured(operand_of(node))) {
        report.note("the measured data did not do so: {} held {}", *operand_of(node), seen->span);
      }
      return is_warning ? report : report.lower_to(Severity::note);
    });
  }

  bool check_measured(const Node& node) {
    if (!ranges_.was_seen_to_break(node)) return false;
    const Measured& result = *ranges_.measured(node.output(0));
    const Spoil spoil =
        result.nans > 0 ? Spoil::nan : (node.is("Log") ? Spoil::negative_infinity : Spoil::positive_infinity);
    if (!harms(node, spoil)) return true;
    repeats_.add(fmt::format("{} measured", node.op->type), node, [this, &node, &result] {
      const bool is_nan = result.nans > 0;
      Report report = context_.report(node, "{} gave {} in {} of the measured data", node, is_nan ? "NaN" : "infinity",
                                      count_of(is_nan ? result.nans : result.infinities, "element"));
      if (const Measured* seen = ranges_.measured(operand_of(node)))
        report.note("{} held {}", *operand_of(node), seen->span);
      return report.gist("{} is not finite", node)
          .help("clamp {} to where the operator is defined, or add an epsilon", *operand_of(node));
    });
    return true;
  }

  static std::string when_blank(const Blank& blank) {
    return fmt::format("when {} is all zeros{}", *blank.input,
                       blank.is_ordinary ? ", as for silence or a black image" : "");
  }

  // An epsilon that quantization rounds away is reported with its scale.
  static bool is_dequantized(const Value* value) {
    return value->producer && has_trait(*value->producer, Trait::dequantizes);
  }

  bool check_zero(const Node& node, const ValueRange& operand) {
    const bool is_inverse_power = node.is("Pow") && ranges_.of(node.input(1)).bounds.high < 0;
    if (!divides(node) && !node.is("Log") && !is_inverse_power) return false;
    const bool is_blank = operand.blank.span.is(0) && operand.blank.input && operand.nature.is_derived;
    if (!is_blank || is_dequantized(operand_of(node))) return check_arc_tangent(node);
    const bool is_indefinite = node.is("Div") && ranges_.of(node.input(0)).blank.span.is(0);
    const Spoil spoil =
        is_indefinite ? Spoil::nan : (node.is("Log") ? Spoil::negative_infinity : Spoil::positive_infinity);
    if (!harms(node, spoil)) return true;
    add(node, "zero", operand.blank.is_ordinary, [this, &node, &operand, is_indefinite] {
      const std::string_view deed =
          is_indefinite ? "divides 0 by 0" : (node.is("Log") ? "takes the logarithm of 0" : "divides by 0");
      return context_.report(node, "{} {} {}", node, deed, when_blank(operand.blank))
          .note("nothing keeps {} from 0, and the result is {}", *operand_of(node), is_indefinite ? "NaN" : "infinite")
          .help("{}", arc_tangent_of(node, ranges_)
                          ? atan2_advice
                          : context_.choose({.pytorch = "add an epsilon to it, or use `clamp(min=...)`",
                                             .otherwise = "add an epsilon to it, or clamp it from below"}));
    });
    return true;
  }

  bool check_arc_tangent(const Node& node) {
    const Node* arc_tangent = arc_tangent_of(node, ranges_);
    if (!arc_tangent || !ranges_.of(node.input(1)).nature.is_derived || !harms(node, Spoil::nan)) return false;
    add(node, "atan2", false, [this, &node, arc_tangent] {
      return context_.report(node, "{} gives NaN where {} and {} are both 0", node, *node.input(0), *node.input(1))
          .note("with {} it spells `atan2`, which is 0 there", *arc_tangent)
          .help("{}", atan2_advice);
    });
    return true;
  }

  // The numbers for which the operator gives no NaN.
  [[nodiscard]] Reals domain_of(const Node& node) const {
    if (node.is("Acos") || node.is("Asin") || node.is("Atanh")) return {-1, 1};
    if (node.is("Acosh")) return {1, infinity};
    const Reals& exponent = ranges_.of(node.input(1)).bounds;
    const bool is_root = !node.is("Pow") || (exponent.is_point() && exponent.low != std::floor(exponent.low));
    return {is_root ? 0 : -infinity, infinity};
  }

  void check_domain(const Node& node, const ValueRange& operand) {
    const Reals domain = domain_of(node);
    const auto leaves = [&](const Reals& span, double margin) {
      return span.low < domain.low - margin || span.high > domain.high + margin;
    };
    const std::string limits = domain.high == infinity ? fmt::format("below {:g}", domain.low) : "outside -1 to 1";
    const bool is_reached = leaves(operand.reach.span, 0.01 * operand.reach.span.width());
    const bool is_blank =
        operand.blank.input && operand.blank.is_ordinary && intersection(operand.blank.span, domain).is_empty();
    if (!leaves(operand.bounds, 0) || !harms(node, Spoil::nan)) {
      if (node.is("Log")) check_saturated_logarithm(node, operand);
    } else if (is_reached || is_blank) {
      add(node, "domain", true, [this, &node, &operand, limits, is_reached] {
        Report report =
            context_.report(node, "{} gives NaN {}, and {} holds {}", node, limits, *node.input(0),
                            is_reached ? in_words(operand.reach.span)
                                       : fmt::format("{} {}", operand.blank.span, when_blank(operand.blank)));
        if (const std::string grounds = grounds_of(operand.reach, context_); is_reached && !grounds.empty())
          report.note("{}", grounds);
        return report.help("shift or clamp it into the range for which the operator is defined");
      });
    } else if (operand.nature.is_signed && domain.low == 0) {
      add(node, "signed", true, [this, &node] {
        return context_.report(node, "{} gives NaN below 0, and {} has both signs", node, *node.input(0))
            .note("it comes from a normalisation or from weights of both signs, and no activation follows them")
            .help("clamp it, or take its absolute value first");
      });
    } else if (operand.nature.is_derived) {
      add(node, "domain", false, [this, &node, limits] {
        return context_
            .report(node, "{} gives NaN if {} is {}, and nothing rules that out", node, *node.input(0), limits)
            .note("rounding is enough to take a cosine past 1, or a difference of squares below 0")
            .help("clamp it first");
      });
    }
  }

  void check_saturated_logarithm(const Node& node, const ValueRange& operand) {
    if (!operand.nature.is_probability || !operand.bounds.contains(0) || !harms(node, Spoil::negative_infinity)) return;
    // In float16, a gap of 17 between two scores is enough.
    add(node, "probability", inference_.of(node.input(0)).element == ElementType::float16, [this, &node] {
      return context_.report(node, "{} gives -inf once the probability {} rounds to 0", node, *node.input(0))
          .help("use `LogSoftmax` or `-Softplus(-x)` on the scores, or clamp the probability");
    });
  }

  void check_exponential(const Node& node, const ValueRange& operand) {
    const double limit = std::log(largest_finite(inference_.of(node.output(0)).element));
    const std::vector<const Node*> path = path_through_sum_of_exponentials(node);
    const bool is_reached = operand.reach && operand.reach.span.high > limit;
    if (operand.bounds.high <= limit || (path.empty() && !is_reached) || !harms(node, Spoil::positive_infinity)) return;
    const bool is_usual = operand.typical.size * ordinary_outlier > limit;
    add(node, "overflow", is_reached || is_usual, [=, this, &node, &operand] {
      Report report =
          context_.report(node, "{} overflows for any element of {} above {:.3g}", node, *node.input(0), limit);
      if (is_reached) {
        report.note("it reaches {:g}", operand.reach.span.high);
      } else if (is_usual) {
        report.note("its usual size is about {:.2g}{}", operand.typical.size,
                    operand.typical.is_guess ? ", for inputs of about 1" : "");
      }
      if (!path.empty()) report.note("no maximum is subtracted before the sum goes to {}", *path.back()).trail(path);
      return report.gist("{} overflows", node)
          .help("{}", path.empty() ? "clamp it first"
                                   : "use `Softmax`, `Softplus` or `ReduceLogSumExp`, or subtract the maximum first");
    });
  }

  void check_masked_row(const Node& node, const ValueRange& operand) {
    if (operand.blank.span.high != -infinity || !operand.blank.input || !harms(node, Spoil::nan)) return;
    add(node, "mask", false, [this, &node] {
      return context_.report(node, "{} gives NaN for a row in which the mask shuts out every position", node)
          .note("the mask is -inf and depends on an input, so a padded token may have nothing to attend to")
          .help("fill the mask with a finite number, or replace the NaN with 0 afterwards");
    });
  }

  void check_flat_input(const Node& node, const ValueRange& operand) {
    if (!operand.blank.span.is_point() || !operand.blank.input || !harms(node, Spoil::nan)) return;
    add(node, "flat", operand.blank.is_ordinary, [this, &node, &operand] {
      return context_.report(node, "{} divides 0 by 0 {}", node, when_blank(operand.blank))
          .note("it has no epsilon in ONNX Runtime, so any input that does not vary gives NaN")
          .help("use `InstanceNormalization` or `LayerNormalization` with an `epsilon` above 0");
    });
  }

  static constexpr std::string_view atan2_advice =
      "add an epsilon to the divisor, or replace the NaN with 0 afterwards";

  Context& context_;
  const Inference& inference_;
  const Ranges& ranges_;
  std::unordered_set<const Node*> explained_;
  Repeats repeats_;
};

bool lacks_epsilon(const Node& node) {
  const Attribute* epsilon = node.attribute("epsilon");
  return node.is("MeanVarianceNormalization") || (epsilon && epsilon->real() == 0.0F && !node.is("BatchNormalization"));
}

void check(const Model& model, Context& context) {
  // Without `Where`, no input can put an infinity into a mask.
  const bool may_mask = uses_any(model, [](const Operator& op) { return is_among(op, {"Where"}); });
  const auto is_partial = [&](const Operator& op) {
    return is_among(op, {"Acos", "Acosh", "Asin", "Atanh", "Div", "Exp", "Log", "Pow", "Reciprocal", "Sqrt"}) ||
           (may_mask && is_among(op, {"Softmax", "LogSoftmax"})) || has_trait(op, Trait::normalizes);
  };
  const std::vector<const Node*> nodes = nodes_that_count(context, is_partial, [&](const Node& node) {
    if (has_trait(node, Trait::normalizes) && !lacks_epsilon(node)) return false;
    return operand_of(node) && !is_stored_constant(*operand_of(node)) &&
           is_float(context.get<Inference>().of(node.output(0)).element);
  });
  if (!nodes.empty()) Checker(context).run(nodes);
}

}  // namespace

extern const Rule rule{
    .id = "nan-hazard",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "Some input makes a division, logarithm, root or exponential give NaN or infinity.",
            .why =
                "Test data seldom holds silence, a black image or two equal vectors, but real data does, and one NaN "
                "spreads to every output. It is a warning if an all-zero sound or picture does it, if the operand is "
                "known to leave the operator's domain, or if it happened on measured data. What is merely possible, "
                "such as an empty mask or a cosine that rounds past 1, is a note."
                "\n\nAn operand is known to leave the domain if a value that does occur lies outside it, or if a"
                " normalization or a layer with weights of both signs feeds it directly. The usual size of a "
                "value is estimated from the weights over at most three layers. An input is taken for a sound or"
                " a picture by its shape and its name. An integer input with `mask` in its name is expected to "
                "hold 0 and 1, and one with `position` to grow with the length of the text.",
            .remedy =
                "Add an epsilon or a clamp. Use `Softmax`, `LogSoftmax` and `Softplus` in place of their formulas.",
            .quiet =
                "A result that `Where` discards, or that is clamped afterwards. An exponential after the maximum was "
                "subtracted. An input that is divided by directly, since its caller chooses it.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,samples] audio) => (float[N,samples] y) {
  level = Abs(audio)
  peak = ReduceMax<axes = [1]>(level)
  y = Div(audio, peak)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::nan_hazard
