#include "linter/analysis/constants.h"
#include "linter/ops/traits.h"
#include "linter/ranges/half_hazards.h"
#include "linter/structure/definitions.h"
#include "linter/text/mapped.h"
#include "rules/numerics/keep_in_float32.h"
#include "rules/numerics/repeats.h"

namespace onnxlint::rules::float16_overflow {
namespace {

using Kind = HalfHazard::Kind;

constexpr std::string_view keep_precision = "use an epsilon of 1e-5 or more, or keep this step in float32";
constexpr std::string_view ask_precision =
    "`onnxlint precision` on the float32 model lists the nodes to keep in float32";

// The hazards that have one cause.
struct Series {
  const HalfHazard* first = nullptr;
  std::vector<const Node*> places;
  std::vector<const Node*> kept;
};

class Checker {
 public:
  explicit Checker(Context& context)
      : context_(context), ranges_(ranges_of(context)), hazards_(context.analyses(), Conversion::done) {}

  void run() {
    std::map<std::tuple<Kind, bool, std::string_view, double>, std::size_t> positions;
    std::vector<Series> all;
    std::vector<const HalfHazard*> likely_first = mapped(hazards_.all(), [](const HalfHazard& each) { return &each; });
    std::ranges::stable_partition(likely_first, &HalfHazard::is_likely);
    for (const HalfHazard* each : likely_first) {
      const HalfHazard& hazard = *each;
      const std::vector<const Node*> nodes = hazards_.claim_nodes(hazard);
      // An earlier hazard reaches this far.
      const Node* mark = hazard.is_likely || hazard.path.empty() ? hazard.node : hazard.path.back();
      if (hazard.kind != Kind::phase && hazard.kind != Kind::lost_epsilon && std::ranges::count(nodes, mark) == 0)
        continue;
      const bool is_of_constant =
          hazard.kind == Kind::reached && has_trait(*hazard.node, Trait::casts) && is_from_constant(hazard);
      const std::string_view type =
          hazard.kind == Kind::reached || hazard.kind == Kind::seen ? hazard.node->op->type : "";
      const auto [position, is_new] =
          positions.try_emplace({hazard.kind, hazard.is_likely, type, is_of_constant ? hazard.size : 0}, all.size());
      Series& series = is_new ? all.emplace_back(Series{&hazard}) : all[position->second];
      if (series.places.empty() || series.places.back() != hazard.node) series.places.push_back(hazard.node);
      series.kept.insert(series.kept.end(), nodes.begin(), nodes.end());
    }
    for (Series& series : all) report(series);
  }

 private:
  static bool is_overflow(const HalfHazard& hazard) {
    return hazard.kind != Kind::angle && hazard.kind != Kind::phase && hazard.kind != Kind::lost_epsilon;
  }
  static bool is_from_constant(const HalfHazard& hazard) { return hazard.origin && is_stored_constant(*hazard.origin); }
  [[nodiscard]] bool is_mask(const HalfHazard& hazard) const {
    return ranges_.of(hazard.node->output(0)).reach.is_mask;
  }

  void report(Series& series) {
    const HalfHazard& hazard = *series.first;
    Report report = describe(hazard);
    if (!hazard.is_likely) report.lower_to(Severity::note);
    note_repeats(report, std::span(series.places).subspan(1));
    if (!hazard.path.empty()) report.trail(hazard.path);
    // Where an overflow was only seen, how far the large values go is unknown.
    const bool is_bounded = hazard.kind != Kind::seen || !hazard.path.empty();
    if (!is_overflow(hazard) || !is_bounded || is_mask(hazard)) return;

    std::ranges::sort(series.kept, {}, &Node::id);
    report.note("to keep in float32: {}", labels_of(series.kept, 6));
    if (!can_keep_in_float32(series.kept, context_.analyses()) || gives_large_output(series)) return;
    report.unsafe_fix(
        fmt::format("compute {} in float32, which changes the results", count_of(series.kept.size(), "node")),
        [&](Edits& edits) { keep_in_float32(edits, series.kept, context_.analyses()); });
  }

  // The cast back to the output's type would overflow in its turn.
  [[nodiscard]] bool gives_large_output(const Series& series) const {
    return std::ranges::any_of(series.kept, [&](const Node* node) {
      return std::ranges::any_of(node->outputs, [&](const Value* output) {
        return output && output->is_output && hazards_.excess(output) != 0;
      });
    });
  }

  Report describe(const HalfHazard& hazard) {
    const Node& node = *hazard.node;
    switch (hazard.kind) {
      case Kind::reached:
        return describe_reached(hazard);
      case Kind::typical:
        return context_
            .report(node, "the result of {} is usually about {:.2g}, but float16 ends at 65504", node, hazard.size)
            .note("this is estimated from the sizes of the weights{}",
                  ranges_.of(node.output(0)).typical.is_guess ? ", for inputs of about 1" : "")
            .gist("{} overflows", node)
            .help("keep these nodes in float32");
      case Kind::seen:
        return describe_seen(hazard);
      case Kind::squares:
        return context_
            .report(node, "{} squares {} in float16, which overflows for any element of 256 or more", node,
                    *node.input(0))
            .note("{}; the sum of the squares goes to {}, so one such element spoils its whole row",
                  hazard.size >= largest_half ? "nothing bounds it"
                                              : fmt::format("it is only known to stay below {:g}", hazard.size),
                  *hazard.path.back())
            .gist("{} overflows", node)
            .help("keep the norm in float32, or measure the model to learn how large the values get");
      case Kind::exponential:
        return context_.report(node, "{} overflows float16 for any element of {} above 11.09", node, *node.input(0))
            .note("the sum of the exponentials goes to {}", *hazard.path.back())
            .help("use `Softmax` or `Softplus`, subtract the maximum first, or keep these nodes in float32");
      case Kind::angle:
        return context_
            .report(node, "{} gives an angle in float16 that {}", node,
                    hazard.size > 0 ? fmt::format("reaches {:g}", hazard.size)
                                    : fmt::format("grows with the length of the input, from {}", *hazard.origin))
            .note("beyond 2048 it moves in steps of 2 radians, and beyond 65504 {} gives NaN", *hazard.path.back())
            .gist("{} is blurred", node)
            .help("{}", ask_precision);
      case Kind::phase:
        return context_
            .report(node, "{} divides two parts of a spectrum in float16, where both are 0 in a quiet bin", node)
            .note("numbers below 3e-08 become 0, and {} passes the NaN of 0/0 on", *hazard.path.back())
            .help("{}", ask_precision);
      case Kind::lost_epsilon:
        break;
    }
    Report report = context_.report(node, "the epsilon {} of {} is 0 in float16, so it does not keep 0 from {}",
                                    *hazard.origin, node, *hazard.path.back());
    if (hazard.size > 0) report.note("it is {:g}, and the least float16 is 6e-08", hazard.size);
    if (hazard.size == 0) report.note("the least float16 is 6e-08: converting a model turns a smaller number into 0");
    return report.help("{}", keep_precision);
  }

  Report describe_reached(const HalfHazard& hazard) {
    const Node& node = *hazard.node;
    if (has_trait(node, Trait::casts) && is_from_constant(hazard)) {
      return context_
          .report(node, "{} turns {:g}, from {}, into {}inf: float16 ends at 65504", node, hazard.size, *hazard.origin,
                  hazard.size < 0 ? "-" : "")
          .subject(hazard.origin->name)
          .gist("{} overflows", *hazard.origin)
          .note("an infinity becomes NaN when it is multiplied by 0, or fills a whole row of a softmax")
          .help("for a mask, use -1e4 or {}; otherwise keep this step in float32",
                context_.choose({.pytorch = "`torch.finfo(torch.float16).min`",
                                 .tensorflow = "`tf.float16.min`",
                                 .otherwise = "-65504"}));
    }
    Report report =
        context_.report(node, "the result of {} reaches {:g}, but float16 ends at 65504", node, hazard.size);
    report.gist("{} overflows", node);
    if (is_mask(hazard)) {
      return report.note("where both masks apply it is -inf, and a row of nothing else is NaN after a softmax")
          .help("combine the masks before filling them, clamp the sum at -65504, or fill them with -1e4");
    }
    if (node.is("ReduceSum")) report.note("it sums elements that hold {}", ranges_.of(node.input(0)).reach.span);
    if (const std::string grounds = grounds_of(ranges_.of(node.output(0)).reach, context_); !grounds.empty())
      report.note("{}", grounds);
    return report.help("keep these nodes in float32, or scale the values down before them");
  }

  Report describe_seen(const HalfHazard& hazard) {
    const Node& node = *hazard.node;
    Report report = context_.report(node, "{} overflowed float16 in {} of the measured data", node,
                                    count_of(ranges_.measured(node.output(0))->infinities, "element"));
    for (const Value* input : node.inputs.first(std::min<std::size_t>(node.inputs.size(), 2))) {
      const Measured* seen = ranges_.measured(input);
      if (seen && !ranges_.of(input).is_constant) report.note("{} held {}", *input, seen->span);
    }
    return report.gist("{} overflows", node)
        .help("measure the float32 model too; `onnxlint precision --measured` then lists the nodes to keep in float32");
  }

  Context& context_;
  const Ranges& ranges_;
  HalfHazards hazards_;
};

void check_epsilon_attributes(Context& context) {
  const auto loses_epsilon = [&](const Node& node) {
    if (context.get<Inference>().of(node.output(0)).element != ElementType::float16) return false;
    const std::optional<std::int64_t> stash_type = context.get<Definitions>().integer(node, "stash_type");
    const bool computes_in_half =
        stash_type ? *stash_type == static_cast<int>(ElementType::float16) : node.is("InstanceNormalization");
    const Attribute* given = node.attribute("epsilon");
    const float epsilon = given ? given->real().value_or(0) : 0;
    return computes_in_half && epsilon > 0 && epsilon <= greatest_half_underflow;
  };
  const auto normalizes = [](const Operator& op) { return has_trait(op, Trait::normalizes) && op.domain.empty(); };
  Repeats repeats;
  for (const Node* node : nodes_that_count(context, normalizes, loses_epsilon)) {
    repeats.add("epsilon", *node, [&context, node] {
      return context
          .report(*node, "{} computes in float16, where its `epsilon` of {:g} is 0", *node,
                  *node->attribute("epsilon")->real())
          .note("an input that does not vary is then divided by 0")
          .help("{}", keep_precision);
    });
  }
  repeats.report_all();
}

void check(const Model& /*model*/, Context& context) {
  if (!has_half_values(context.analyses())) return;
  Checker(context).run();
  check_epsilon_attributes(context);
}

}  // namespace

extern const Rule rule{
    .id = "float16-overflow",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A value is too large for float16, or an epsilon too small.",
            .why =
                "Float16 holds sizes from 6e-08 to 65504. A norm that squares an activation of 256 zeroes its row, a "
                "sum "
                "of pixels or of two masks becomes infinite, and an epsilon of 1e-12 no longer guards its division. "
                "ONNX Runtime's CPU provider often computes such nodes in float32, so the fault may show only on a "
                "GPU or NPU. It is a warning if a value is known to get there, or if the graph has a form that fails "
                "on ordinary data. It is a note if the bounds only just allow it. Ranges that were measured settle "
                "the question either way.",
            .remedy =
                "Keep those nodes in float32: `onnxlint precision` lists them for the float32 model. Fill masks with "
                "-1e4, and raise epsilons to 1e-5.",
            .fix = "Wraps the nodes that overflow in casts, so that they compute in float32. It is unsafe because the "
                   "results change. Masks, angles and lost epsilons need a new export.",
            .quiet =
                "A value that is clipped before or after it overflows, or that `Tanh` or `Sigmoid` takes back. A "
                "`LayerNormalization` with a small `epsilon`, since it computes in float32 unless `stash_type` says "
                "otherwise.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float16[N,8] x) => (float16[N,8] y) {
  squares = Mul(x, x)
  mean = ReduceMean<axes = [-1]>(squares)
  epsilon = Constant<value = float16 {168}>()
  guarded = Add(mean, epsilon)
  norm = Sqrt(guarded)
  y = Div(x, norm)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::float16_overflow
