#include <deque>
#include <unordered_map>
#include <utility>

#include "linter/analysis/baked_inputs.h"
#include "linter/engine/context.h"
#include "linter/model/name_map.h"
#include "linter/ops/traits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/dependence.h"
#include "rules/interface/batch/pinned_reshape.h"

namespace onnxlint::rules::pinned_dimension {
namespace {

constexpr std::size_t most_steps_shown = 6;
// A node may pin a dimension of each of its inputs, and the evidence for each goes through all of them.
constexpr std::size_t most_inputs_searched = 256;

bool carries(const Facts& facts, const Expr& symbol) {
  const auto has_it = [&](const Expr& expr) {
    return std::ranges::any_of(symbols_in(expr), [&](const Expr& other) { return other.is(symbol); });
  };
  return std::ranges::any_of(facts.shape.value_or(Dims()), has_it) ||
         std::ranges::any_of(facts.values.value_or(Dims()), has_it);
}

// The shortest chain of values that takes the symbol from an input to the node.
std::vector<const Value*> way_to(const Node& node, const Expr& symbol, const Inference& inference) {
  std::unordered_map<const Value*, const Value*> next;
  std::deque<const Value*> pending;
  const auto enqueue_reads = [&](const Node& reader, const Value* result) {
    reader.for_each_read([&](const Value& read) {
      if (carries(inference.of(read), symbol) && next.emplace(&read, result).second) pending.push_back(&read);
    });
  };
  for (enqueue_reads(node, nullptr); !pending.empty(); pending.pop_front()) {
    if (pending.front()->producer) {
      enqueue_reads(*pending.front()->producer, pending.front());
      continue;
    }
    std::vector<const Value*> way;
    for (const Value* value = pending.front(); value; value = next[value]) way.push_back(value);
    return way;
  }
  return {};
}

std::vector<const Node*> nodes_along(const std::vector<const Value*>& way, const Node& end) {
  std::vector<const Node*> nodes;
  for (const Value* value : way) {
    if (value->producer) nodes.push_back(value->producer);
  }
  nodes.push_back(&end);
  return nodes;
}

void note_way(Report& report, const std::vector<const Value*>& way, const Inference& inference) {
  if (way.size() < 2) return;
  std::vector<std::string> steps;
  for (const Value* value : way) {
    const Shape shape = inference.of(*value).shape;
    steps.push_back(fmt::format("{} {}", *value, shape ? shape_text(*shape) : ""));
  }
  if (steps.size() > most_steps_shown) {
    const std::size_t hidden = steps.size() - most_steps_shown + 1;
    steps.erase(steps.begin() + 2, steps.begin() + 1 + static_cast<std::ptrdiff_t>(hidden));
    steps[2] = count_of(hidden, "more value");
  }
  report.note("it gets there through {}", separated(steps, " -> "));
}

std::string condition_of(const Pin& pin) {
  const std::string_view or_one = pin.by_broadcast ? " (or 1)" : "";
  if (!pin.solutions) return fmt::format("{} is {}{}", quote(in_words(pin.dynamic)), pin.size, or_one);
  const auto [least, most] = *pin.solutions;
  return least == most ? fmt::format("it is {}{}", least, or_one) : fmt::format("it is between {} and {}", least, most);
}

// Names the input that brings the fixed size, unless several might.
void note_fixed_side(Report& report, const Pin& pin, Context& context) {
  constexpr std::size_t initial_state = 5;
  const Node& node = *pin.node;
  const auto& inference = context.get<Inference>();
  const auto has_size = [&](const Value* input) {
    const Facts& facts = inference.of(input);
    return facts.shape && std::ranges::any_of(*facts.shape, [&](const Expr& size) { return size.is(pin.size); }) &&
           !carries(facts, symbols_in(pin.dynamic).front());
  };
  const bool is_recurrent = has_trait(node, Trait::recurrent);
  const Value* fixed = is_recurrent ? node.input(initial_state) : nullptr;
  if (std::ranges::count_if(node.inputs, has_size) == 1) fixed = *std::ranges::find_if(node.inputs, has_size);
  if (!has_size(fixed)) return;
  report.note("{} has the fixed shape {}{}", *fixed, shape_text(*inference.of(fixed).shape),
              context.get<Dependence>().is_constant(*fixed) ? ", and is a constant" : "");
}

std::string advice_for(const Pin& pin, Context& context) {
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

void check(const Model& /*model*/, Context& context) {
  const auto& inference = context.get<Inference>();
  NameMap<bool> reported;
  for (const Pin& pin : inference.pins()) {
    const Expr symbol = symbols_in(pin.dynamic).front();
    const InputSymbol& origin = inference.origin_of(symbol);
    const std::string_view key = origin.is_named ? (*origin.input->type->shape)[origin.axis].name : origin.input->name;
    if (std::exchange(reported[key], true)) continue;

    const std::string which = origin.is_named ? "dimension " + quote(key) : fmt::format("axis {}", origin.axis);
    Report report = context.report(*pin.node, "{} of input {} is declared dynamic, but {} runs only if {}", which,
                                   *origin.input, *pin.node, condition_of(pin));
    report.subject(key);
    if (pin.solutions && !pin.dynamic.is(symbol))
      report.note("it needs {} to be {}", quote(in_words(pin.dynamic)), pin.size);
    if (pin.node->inputs.size() <= most_inputs_searched) {
      note_fixed_side(report, pin, context);
      const std::vector<const Value*> way = way_to(*pin.node, symbol, inference);
      note_way(report, way, inference);
      report.trail(nodes_along(way, *pin.node));
    }
    report.help("{}", advice_for(pin, context));
    offer_free_reshapes(report, *pin.node, context);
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
                   "every node then keeps the positions along that dimension apart.",
            .quiet =
                "Constant `Reshape` targets that adapt through 0 or -1, broadcasting against a size of 1, and nodes in "
                "a branch whose condition may check the size.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,3,4] x) => (float[batch,12] y) <int64[2] target = {2, 12}> {
  y = Reshape(x, target)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::pinned_dimension
