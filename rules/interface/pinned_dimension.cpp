#include <utility>

#include "linter/analysis/baked_inputs.h"
#include "linter/engine/context.h"
#include "linter/model/name_map.h"
#include "linter/ops/traits.h"
#include "linter/sizes/size_law.h"
#include "linter/structure/dependence.h"
#include "rules/interface/batch/pinned_reshape.h"
#include "rules/interface/sizes/dimension.h"

namespace onnxlint::rules::pinned_dimension {
namespace {

constexpr std::size_t most_inputs_searched = 256;

// As plain inference has it, whose sizes are easier to read than those of a pass along one course.
Condition plain_form(const Condition& condition, const Expr& symbol, const Inference& inference) {
  const std::span<const Condition> all = inference.conditions();
  if (!inference.results().needs_course) return condition;
  const auto found = std::ranges::find_if(all, [&](const Condition& other) {
    const Expr dynamic = other.pinned();
    return other.node == condition.node && carries({.values = Dims(&dynamic, 1)}, symbol);
  });
  return found == all.end() ? condition : *found;
}

// Names the input that brings the fixed size, unless several might.
void note_fixed_side(Report& report, const Condition& pin, const Expr& symbol, Context& context) {
  constexpr std::size_t initial_state = 5;
  const Node& node = *pin.node;
  const Expr fixed_size = pin.other_than(pin.pinned());
  if (!pin.pinned().is_known() || node.inputs.size() > most_inputs_searched) return;
  const auto& inference = context.get<Inference>();
  const auto has_size = [&](const Value* input) {
    const Facts& facts = inference.of(input);
    return facts.shape && std::ranges::any_of(*facts.shape, [&](const Expr& size) { return size.is(fixed_size); }) &&
           !carries(facts, symbol);
  };
  const bool is_recurrent = has_trait(node, Trait::recurrent);
  const Value* fixed = is_recurrent ? node.input(initial_state) : nullptr;
  if (std::ranges::count_if(node.inputs, has_size) == 1) fixed = *std::ranges::find_if(node.inputs, has_size);
  if (!has_size(fixed)) return;
  report.note("{} has the fixed shape {}{}", *fixed, shape_text(*inference.of(fixed).shape),
              context.get<Dependence>().is_constant(*fixed) ? ", and is a constant" : "");
}

std::string advice_for(const Condition& pin, const Dimension& dimension, Context& context) {
  if (dimension.is_read_directly() && dimension.is_borrowed() && pin.input) {
    return fmt::format(
        "axis {} of {} is not that dimension: declare it fixed, and see whether another axis was meant to be dynamic",
        dimension.axis_in_input(), dimension.input());
  }
  if (pin.guard.is_symbolic() || pin.node->is("Squeeze")) {
    return fmt::format(
        "{}. If the size really is fixed, declare it so",
        context.choose(
            {.pytorch = "`squeeze(dim)` leaves a longer axis alone in PyTorch: remove the call, or index the axis",
             .otherwise = "squeeze only an axis that always has size 1"}));
  }
  for (const BakedBranch& branch : context.get<BakedInputs>().branches()) {
    if (branch.join != pin.node || branch.evidence.empty()) continue;
    return fmt::format("the size comes from {}, which was baked in during export: make that an input again",
                       *branch.constant);
  }
  return fmt::format(
      "{}. If the size really is fixed, declare it so",
      context.choose(
          {.pytorch = "take the size from `x.shape[i]` as it is: `len(x)`, `int(...)` and literal sizes are traced as "
                      "constants",
           .tensorflow = "take the size from `tf.shape(x)[i]`: `x.shape[i]` and literal sizes are traced as constants",
           .otherwise = "compute the size from the input's shape, in place of a literal"}));
}

class Reporter {
 public:
  explicit Reporter(Context& context) : context_(context), accepted_(context.get<AcceptedSizes>()) {}

  void report(const Restriction& restriction) {
    const Limit& pin = *restriction.pin;
    std::string sizes = restriction.is_only_empty ? "0" : in_words(SizeLaw(restriction.sizes()));
    if (sizes == "at most 2") sizes = "2 (or 1)";
    const bool is_alone = restriction.is_only_empty || pin.allowed == restriction.sizes();
    const std::string culprit = fmt::format("{}{} only if it is {}{}{}", *pin.demand.condition->node,
                                            is_alone ? " runs" : " and the nodes around it run", sizes,
                                            restriction.when.empty() ? "" : ", ", restriction.when);
    report(restriction.axis, *pin.demand.condition, culprit, &restriction);
  }

  // A number is baked in for several dimensions together.
  void report(const Link& link) {
    const Condition& pin = *link.demand.condition;
    const Expr dynamic = pin.pinned();
    report(link.demand.constraint.axes().front(), pin,
           fmt::format("{} runs only if {} is {}{}", *pin.node, quote(in_words(dynamic)), pin.other_than(dynamic),
                       pin.relation == Relation::broadcast ? " (or 1)" : ""),
           nullptr);
  }

 private:
  void report(std::size_t axis, const Condition& condition, const std::string& culprit,
              const Restriction* restriction) {
    const Expr symbol = accepted_.symbols()[axis].symbol;
    const Condition pin = plain_form(condition, symbol, context_.get<Inference>());
    const Dimension dimension(context_, axis, pin);
    if (std::exchange(reported_[dimension.subject()], true)) return;
    Report report = context_.report(*pin.node, "{} of input {} is declared dynamic, but {}", dimension.which(),
                                    dimension.input(), culprit);
    report.subject(dimension.subject());
    if (const Expr dynamic = pin.pinned(); restriction && dynamic.is_known() && in_words(dynamic) != in_words(symbol))
      report.note("it needs {} to be {}", quote(in_words(dynamic)), pin.other_than(dynamic));
    if (restriction) note_limits(report, context_, *restriction, pin.pinned().is_known() ? restriction->pin : nullptr);
    note_fixed_side(report, pin, symbol, context_);
    dimension.note_way(report);
    dimension.mark_way(report);
    report.help("{}", advice_for(pin, dimension, context_));
    offer_free_reshapes(report, *pin.node, context_);
  }

  Context& context_;
  const AcceptedSizes& accepted_;
  NameMap<bool> reported_;
};

void check(const Model& /*model*/, Context& context) {
  Reporter reporter(context);
  for (const Restriction& restriction : restrictions_of(context)) {
    if (restriction.pin) reporter.report(restriction);
  }
  for (const Scenario& scenario : context.get<AcceptedSizes>().scenarios()) {
    for (const Link& link : scenario.links) {
      if (link.demand.condition->pinned().is_known()) reporter.report(link);
    }
  }
}

}  // namespace

extern const Rule rule{
    .id = "pinned-dimension",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A dimension that is declared dynamic, but that an operator forces to one size.",
            .why = "The model claims any batch or length, passes every test at the size of the example, and fails at "
                   "the first other size. The number was baked in during export: into a `Reshape` target, a tensor of "
                   "zeros, a recurrent layer's first state, or a second input that was left static. The finding shows "
                   "the way from the input to the node, once for each dimension.",
            .remedy = "Derive sizes from `x.shape` without turning them into Python numbers, and mark the dimension as "
                      "dynamic on every input that has it. With dynamo, use an example whose size is not 1.",
            .fix = "Unsafe: if the node is a `Reshape` to a literal target in the main graph, puts -1 on the axis that "
                   "takes the dynamic size, there and in those behind it. It is offered only if inference shows that "
                   "every node then keeps the positions along that dimension apart, and if at most 64 dimensions "
                   "are pinned in this way.",
            .quiet =
                "Constant `Reshape` targets that adapt through 0 or -1, broadcasting against a size of 1, and nodes in "
                "a branch whose condition checks the size. A dimension that takes many sizes, but not all, is left to "
                "`constrained-dimension`.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,3,4] x) => (float[batch,12] y) <int64[2] target = {2, 12}> {
  y = Reshape(x, target)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::pinned_dimension
