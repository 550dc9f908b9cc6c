// Operators that compute: element by element, along axes, or as a layer of a network.

#include <algorithm>
#include <bit>
#include <functional>
#include <string>

#include "linter/axes/axis_rules.h"
#include "linter/axes/step.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

bool has_axis(const Step& step, std::size_t input) { return step.in(input).is(Placement::Kind::along); }

// The first input keeps its axes, and those from `first` to `last` are worked on together.
void work_across(Step& step, std::optional<int> first, std::optional<int> last) {
  if (!has_axis(step, 0)) return;
  if (!first || !last) return step.give_up();
  const int axis = step.in(0).axis;
  axis >= *first&& axis <= *last ? step.meet(0, Meeting::spanned) : step.keep(0, axis);
}

}  // namespace

void follow::each_element(Step& step, InputSet /*inputs*/) {
  const Node& node = step.node();
  step.keep(0, step.in(0).axis);
  if (has_trait(node, Trait::casts)) return step.ignore(1);
  for (std::size_t input = 1; input < node.inputs.size(); ++input) {
    if (!node.inputs[input] || step.facts(input).count().is(1)) continue;
    if (!has_trait(node, Trait::quantizes | Trait::dequantizes) || step.rank(input) != 1) {
      step.align(input);
    } else if (!step.axis() || step.is_along(0, *step.axis())) {
      step.give_up();
    }
  }
}

void follow::broadcast(Step& step, InputSet /*inputs*/) {
  for (std::size_t input = 0; input < step.node().inputs.size(); ++input) step.align(input);
}

void follow::reduce(Step& step, InputSet /*inputs*/) {
  const Node& node = step.node();
  if (!has_axis(step, 0)) return;
  auto axes = step.axes(1, step.rank(0));
  if (step.integer("axis")) axes = step.axis() ? std::optional(std::vector{*step.axis()}) : std::nullopt;
  if (!axes || step.rank(0) == 0) return step.give_up();
  const int axis = step.in(0).axis;
  if (axes->empty() && step.flag("noop_with_empty_axes")) return step.keep(0, axis);
  if (axes->empty() || std::ranges::count(*axes, axis) > 0) {
    // The extreme of whole numbers is the longest length, or whether any sample is padded: a size or a shortcut.
    const bool is_data = is_float(step.facts(0).element) || has_trait(node, Trait::linear);
    return is_data ? step.meet(0, Meeting::reduced) : step.give_up();
  }
  int kept = axis;
  for (int before = 0; before < axis && !step.flag("keepdims"); ++before) {
    if (std::ranges::count(*axes, before) > 0) --kept;
  }
  step.keep(0, kept);
}

void follow::span_axes(Step& step, InputSet /*inputs*/) {
  const Node& node = step.node();
  const bool flattens = has_trait(node, Trait::softmax) && step.version() < 13;
  const bool is_one_axis = has_trait(node, Trait::along_axis) && !flattens;
  const std::optional<int> first = step.integer("axis") ? step.axis() : Operands::from_front(-1, step.rank(0));
  work_across(step, first, is_one_axis ? first : step.rank(0));
  for (std::size_t input = 1; has_trait(node, Trait::normalizes) && input < node.inputs.size(); ++input)
    step.align(input);
}

void follow::accumulate(Step& step, InputSet /*inputs*/) {
  const auto given = step.inference().integers(step.node().input(1));
  const auto axis = given && given->size() == 1 ? Operands::from_front(given->front(), step.rank(0)) : std::nullopt;
  // Running totals of lengths are the offsets of packed sequences.
  if (axis && step.is_along(0, *axis) && !is_float(step.facts(0).element)) return step.give_up();
  work_across(step, axis, axis);
}

void follow::last_axis(Step& step, InputSet inputs) {
  for (std::size_t input = 0; input < step.node().inputs.size() && (inputs >> input) != 0; ++input) {
    if ((inputs >> input & 1U) == 0) continue;
    if (step.is_along(input, step.rank(input) - 1)) return step.give_up();
    const int offset = step.result_rank() - step.rank(input);
    if (offset < 0) return step.give_up();
    step.route(input, [&](int axis) { return axis + offset; });
  }
}

void follow::last_two_axes(Step& step, InputSet /*inputs*/) {
  if (step.in(0).axis + 2 < step.rank(0)) step.keep(0, step.in(0).axis);
}

void follow::each_sample(Step& step, InputSet /*inputs*/) {
  const Node& node = step.node();
  if (!step.is_along(0, 0) || step.rank(0) < 2) return;
  const bool has_further_outputs = std::ranges::any_of(node.outputs.subspan(1), std::identity());
  if (node.is("BatchNormalization") &&
      (has_further_outputs || step.flag("training_mode") || step.integer("is_test") == 0))
    return step.meet(0, Meeting::training);
  step.keep(0, 0);
  if (has_trait(node, Trait::pools)) step.lose_output(1);  // Positions in the whole tensor.
}

void follow::by_sample(Step& step, InputSet inputs) {
  const Step::Fit fit = has_trait(step.node(), Trait::attends) ? Step::Fit::broadcast : Step::Fit::exact;
  for (std::size_t input = 0; input < step.node().inputs.size() && (inputs >> input) != 0; ++input) {
    if ((inputs >> input & 1U) == 0) continue;
    if (has_axis(step, input) && !step.is_along(input, 0)) return step.give_up();
    step.route(input, [](int axis) { return axis; }, fit);
  }
}

void follow::embed(Step& step, InputSet inputs) {
  // One row of positions may serve all samples.
  constexpr std::size_t positions = 8;
  const bool is_shared = step.rank(positions) == 2 && step.dims(positions)[0].is(1);
  by_sample(step, is_shared ? inputs & ~(1U << positions) : inputs);
}

void follow::rotate(Step& step, InputSet /*inputs*/) {
  if (step.is_along(0, 0)) step.keep(0, 0);
  // Positions are given for each sample, and so are the angles if the positions are left out.
  for (std::size_t input = 1; input < step.node().inputs.size(); ++input) {
    const int rank_by_sample = is_float(step.facts(input).element) ? 3 : 2;
    if (step.rank(input) == rank_by_sample && (!has_axis(step, input) || step.is_along(input, 0)))
      step.route(input, [](int axis) { return axis; }, Step::Fit::exact);
  }
}

void follow::attend(Step& step, InputSet inputs) {
  const Node& node = step.node();
  const bool projects = node.op->type.ends_with("Attention") && step.rank(1) == 2;
  const std::size_t keys = projects || !node.input(1) ? 0 : 1;
  if (step.rank(keys) >= 3 && step.is_along(keys, step.rank(keys) - 2) && step.rank(keys) <= 4)
    return step.meet(keys, Meeting::paired);
  by_sample(step, inputs);
  if (node.is("Attention") && node.input(3)) {
    const int offset = 4 - step.rank(3);
    if (offset < 0) return step.give_up();
    if (!has_axis(step, 3) || step.is_along(3, -offset)) step.route(3, [&](int axis) { return axis + offset; });
  }
  if (!projects) return;
  // Keys and values are stacked in one cache, with the batch behind them.
  const std::size_t past = node.op->type == "QAttention" ? 8 : 4;
  if (step.is_along(past, 1)) {
    step.keep(past, 0);
  } else if (node.input(past)) {
    step.give_up();
  }
  step.move_output(1, 1);
}

void follow::recur(Step& step, InputSet /*inputs*/) {
  const int batch = step.flag("layout") ? 0 : 1;
  if (step.is_along(0, 1 - batch)) return step.meet(0, Meeting::recurred);
  for (const std::size_t input : {0, 4, 5, 6}) {
    if (!step.node().input(input)) continue;
    if (!step.is_along(input, input == 4 ? 0 : batch)) return step.give_up();
    step.keep(input, batch);
  }
  step.move_output(0, 2 * batch);
}

void follow::multiply(Step& step, InputSet inputs) {
  const std::size_t right = std::bit_width(inputs) - 1;
  const int rank = step.result_rank();
  if (step.flag("transBatchA") || step.flag("transBatchB")) return step.give_up();
  for (const std::size_t input : {std::size_t{0}, right}) {
    const int own = step.rank(input);
    const std::size_t other = right - input;
    const bool is_left = input == 0;
    const bool sums_last = own == 1 || is_left != step.flag(is_left ? "transA" : "transB");
    const int summed_axis = sums_last ? own - 1 : own - 2;
    const int matrix_axes = (own > 1 ? 1 : 0) + (step.rank(other) > 1 ? 1 : 0);
    if (own == 0 || !step.result_facts().rank() || rank - matrix_axes < own - 2) return step.give_up();
    // Against a factor of fixed size, the batch is pinned and not mixed.
    if (step.is_along(input, summed_axis) && !has_axis(step, other)) return step.give_up();
    step.route(input, [&](int axis) {
      if (axis == summed_axis) return Step::summed;
      if (axis < own - 2) return axis - (own - 2) + rank - matrix_axes;
      return is_left ? rank - matrix_axes : rank - 1;
    });
  }
  if (has_trait(step.node(), Trait::adds_bias)) step.align(2);
}

void follow::einsum(Step& step, InputSet /*inputs*/) {
  const std::optional<EinsumLabels> labels = labels_of(step);
  if (!labels) return step.give_up();
  for (std::size_t input = 0; input < labels->inputs.size(); ++input) {
    step.route(input, [&](int axis) {
      const std::size_t at = labels->result.find(labels->inputs[input][axis]);
      return at == std::string::npos ? Step::summed : static_cast<int>(at);
    });
  }
}

}  // namespace onnxlint::axes
