#include <cmath>
#include <unordered_set>

#include "linter/shapes/inference.h"
#include "linter/structure/chains.h"
#include "linter/structure/definitions.h"
#include "linter/structure/liveness.h"
#include "rules/numerics/operands.h"

namespace onnxlint::rules::float16_overflow {
namespace {

// Where rounding to float16 gives infinity, and where it gives zero.
constexpr double least_overflow = 65520;
constexpr double greatest_underflow = 0x1p-25;
// A smaller positive factor may be there to scale tiny values up.
constexpr double least_certain_factor = 1e9;
constexpr std::string_view keep_precision = "use an epsilon of 1e-5 or more, or keep this step in float32";

// The division or logarithm that is not finite if a value is 0.
struct ZeroVictims : ChainEnds {
  explicit ZeroVictims(Analyses& analyses) : ChainEnds(analyses, step_at) {}

  static ChainStep step_at(const Use& use, Analyses& /*analyses*/) {
    const Node& node = *use.node;
    if (node.is("Reciprocal") || node.is("Log") || (node.is("Div") && use.input == 1)) return ChainStep::found;
    const bool keeps_zero = has_trait(node, Trait::rearranges | Trait::casts) || node.is("Sqrt");
    return use.input == 0 && keeps_zero ? ChainStep::pass : ChainStep::stop;
  }
};

class Checker {
 public:
  explicit Checker(Context& context) : context_(context), inference_(context.get<Inference>()) {}

  void check(const Node& node) {
    if (inference_.of(node.output(0)).element != ElementType::float16 || !node.op->domain.empty()) return;
    if (!context_.get<Liveness>().is_live(node)) return;
    if (has_trait(node, Trait::casts)) {
      check_cast(node);
    } else if (node.is("Add") || node.is("Max") || node.is("Clip")) {
      if (!node.is("Clip")) check_guard(node, node.input(0));
      check_guard(node, node.input(1));
    } else if (has_trait(node, Trait::normalizes)) {
      check_epsilon_attribute(node);
    }
  }

 private:
  struct Source {
    const Value* value = nullptr;
    bool is_factor = false;
  };

  // Goes back from the cast through the operators that leave a huge operand huge. A constant is reported once,
  // so what an earlier cast has passed needs no second look.
  void check_cast(const Node& cast) {
    const auto is_clamp = [](const Use& use) { return has_trait(*use.node, Trait::clamps); };
    const Value& result = *cast.output(0);
    if (!result.is_output && std::ranges::all_of(result.uses, is_clamp)) return;

    std::vector<Source> sources{{cast.input(0)}};
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Source source = sources[i];
      if (!source.value || inference_.of(*source.value).element == ElementType::float16) continue;
      if (!(source.is_factor ? passed_factors_ : passed_terms_).insert(source.value).second) continue;
      const Node* node = source.value->producer;
      if (const ConstantOperand constant = constant_operand(source.value, context_)) {
        check_size(cast, constant, source.is_factor);
      } else if (!node) {
        continue;
      } else if (has_trait(*node, Trait::rearranges) || node->is("Slice") || node->is("Trilu") || node->is("Neg")) {
        sources.push_back({node->input(0), source.is_factor});
      } else if (node->is("Where")) {
        for (const std::size_t input : {1, 2}) sources.push_back({node->input(input), source.is_factor});
      } else if (node->is("Add") || (node->is("Mul") && !source.is_factor && !is_scaled_down(*node))) {
        for (const Value* input : node->inputs) sources.push_back({input, source.is_factor || node->is("Mul")});
      }
    }
  }

  bool is_scaled_down(const Node& product) {
    return std::ranges::any_of(product.inputs, [&](const Value* input) {
      const ConstantOperand factor = constant_operand(input, context_);
      return factor && factor.stats->min > -1 && factor.stats->max < 1;
    });
  }

  void check_size(const Node& cast, const ConstantOperand& constant, bool is_factor) {
    const TensorStats& stats = *constant.stats;
    const double extreme = -stats.min > stats.max ? stats.min : stats.max;
    if (std::abs(extreme) < (is_factor && extreme > 0 ? least_certain_factor : least_overflow)) return;
    if (!reported_.insert(constant.origin).second) return;
    context_
        .report(cast, "{} turns {:g}, from {}, into {}inf: float16 ends at 65504", cast, extreme, *constant.origin,
                extreme < 0 ? "-" : "")
        .subject(constant.origin->name)
        .gist("{} overflows", *constant.origin)
        .note("an infinity becomes NaN when it is multiplied by 0, or fills a whole row of a softmax")
        .help("for a mask, use -1e4 or {}; otherwise keep this step in float32",
              context_.choose({.pytorch = "`torch.finfo(torch.float16).min`",
                               .tensorflow = "`tf.float16.min`",
                               .otherwise = "-65504"}));
  }

  void check_guard(const Node& guard, const Value* operand) {
    const Node* cast = operand ? operand->producer : nullptr;
    const bool is_cast = cast && has_trait(*cast, Trait::casts);
    const Value* origin = context_.get<Constants>().origin(is_cast ? cast->input(0) : operand);
    const Node* victim = origin ? context_.get<ZeroVictims>().of(guard.output(0)) : nullptr;
    const ConstantOperand epsilon = victim ? constant_operand(origin, context_) : ConstantOperand();
    if (!epsilon || epsilon.stats->count != 1 || epsilon.stats->finite != 1) return;
    const double size = epsilon.stats->min;
    // Every layer of a model has the same epsilon, often in a constant of its own.
    if (size < 0 || size > greatest_underflow || std::exchange(has_lost_epsilon_, true)) return;
    Report report = context_.report(guard, "the epsilon {} of {} is 0 in float16, so it does not keep 0 from {}",
                                    *origin, guard, *victim);
    if (size > 0) report.note("it is {:g}, and the least float16 is 6e-08", size);
    if (size == 0) report.note("the least float16 is 6e-08: converting a model turns a smaller number into 0");
    report.help("{}", keep_precision);
  }

  void check_epsilon_attribute(const Node& node) {
    const std::optional<std::int64_t> stash_type = context_.get<Definitions>().integer(node, "stash_type");
    const bool computes_in_half =
        stash_type ? *stash_type == static_cast<int>(ElementType::float16) : node.is("InstanceNormalization");
    const Attribute* given = node.attribute("epsilon");
    const float epsilon = given ? given->real().value_or(0) : 0;
    if (!computes_in_half || epsilon <= 0 || epsilon > greatest_underflow) return;
    if (std::exchange(has_lost_epsilon_, true)) return;
    context_.report(node, "{} computes in float16, where its `epsilon` of {:g} is 0", node, epsilon)
        .note("an input that does not vary is then divided by 0")
        .help("{}", keep_precision);
  }

  Context& context_;
  const Inference& inference_;
  std::unordered_set<const Value*> passed_terms_;
  std::unordered_set<const Value*> passed_factors_;
  std::unordered_set<const Value*> reported_;
  bool has_lost_epsilon_ = false;
};

void check(const Model& model, Context& context) {
  Checker checker(context);
  for (const Graph* graph : model.graphs) {
    for (const Node& node : graph->nodes) checker.check(node);
  }
}

}  // namespace

extern const Rule rule{
    .id = "float16-overflow",
    .category = Category::numerics,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A constant is too large for float16, or an epsilon too small.",
            .why = "Float16 holds sizes from 6e-08 to 65504. A mask filled with the least float32 becomes `-inf`, and "
                   "a row that is all padding becomes NaN. An epsilon of 1e-12 becomes 0, and no longer guards its "
                   "division. ONNX Runtime's CPU provider often computes such nodes in float32, so the fault may show "
                   "only on a GPU or NPU. Of the lost epsilons, only the first is reported.",
            .remedy = "Fill masks with -1e4, and raise epsilons to 1e-5, or keep those nodes in float32.",
            .quiet = "A value that is clipped before or after the cast. A `LayerNormalization` with a small `epsilon`, "
                     "since it computes in float32 unless `stash_type` says otherwise.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float16[N,4] scores, float[N,4] padding) => (float16[N,4] y) <float fill = {-1e9}> {
  wide_mask = Mul(padding, fill)
  mask = Cast<to = 10>(wide_mask)
  y = Add(scores, mask)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::float16_overflow
