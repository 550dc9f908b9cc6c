// Comparisons, and the choices that follow from them.

#include "linter/ops/traits.h"
#include "linter/ranges/operator_table.h"
#include "linter/ranges/step.h"

namespace onnxlint {
namespace {

Reals truth(bool may_be_false, bool may_be_true) { return {may_be_false ? 0.0 : 1.0, may_be_true ? 1.0 : 0.0}; }

// Beyond this, a double no longer tells neighbouring integers apart.
bool is_exact(const Reals& x) { return x.low != x.high || x.magnitude() < 0x1p53; }

template <class Function>
void decide(RangeStep& step, const ValueRange& a, const ValueRange& b, const Function& function) {
  ValueRange result = through(a, b, [&](const Reals& x, const Reals& y) {
    const Reals answer = function(x, y);
    if (answer.is_empty() || !is_exact(x) || !is_exact(y)) return Reals{0, 1};
    return x.has_nan || y.has_nan ? hull(answer, Reals::point(0)) : answer;
  });
  if (!result.is_number()) {
    saturate(result, {0, 1}, step.node().output(0));
    result.reach.sources |= a.reach.sources | b.reach.sources;
  }
  step.set(result);
}

void order(RangeStep& step, std::size_t larger, bool or_equal) {
  decide(step, step.in(larger), step.in(1 - larger), [&](const Reals& a, const Reals& b) {
    return or_equal ? truth(a.low < b.high, a.high >= b.low) : truth(a.low <= b.high, a.high > b.low);
  });
}

// What is left of a branch of `Where` if the condition compares that very value.
ValueRange guarded_branch(const RangeStep& step, std::size_t index) {
  ValueRange branch = step.in(index);
  branch.kinship = {};
  const Value* const value = step.node().input(index);
  const Node* const test = step.has(0) ? step.node().input(0)->producer : nullptr;
  if (!test || !test->op->domain.empty()) return branch;
  const bool holds = index == 1;
  for (std::size_t side = 0; side < 2; ++side) {
    if (!are_equal(test->input(side), value, step.inference())) continue;
    const Reals& other = step.of(test->input(1 - side)).bounds;
    Reals allowed = Reals::everything();
    if (test->is("IsNaN")) {
      allowed.has_nan = holds;
    } else if (has_trait(*test, Trait::orders) && !other.has_nan) {
      const bool is_above = (test->op->type.starts_with("Greater") == (side == 0)) == holds;
      allowed = is_above ? Reals{other.low, infinity, !holds} : Reals{-infinity, other.high, !holds};
    }
    branch.bounds = intersection(branch.bounds, allowed);
    branch.nature.is_signed = false;
    branch.blank.span = intersection(branch.blank.span, allowed);
    branch.reach.span = test->is("Equal") ? Reals() : intersection(branch.reach.span, allowed);
  }
  return branch;
}

}  // namespace

void ranges::greater(RangeStep& step) { order(step, 0, false); }
void ranges::greater_or_equal(RangeStep& step) { order(step, 0, true); }
void ranges::less(RangeStep& step) { order(step, 1, false); }
void ranges::less_or_equal(RangeStep& step) { order(step, 1, true); }

void ranges::equal(RangeStep& step) {
  decide(step, step.in(0), step.in(1),
         [](const Reals& a, const Reals& b) { return truth(!a.is_point() || a != b, !intersection(a, b).is_empty()); });
}

void ranges::both(RangeStep& step) { decide(step, step.in(0), step.in(1), lesser_of); }
void ranges::either(RangeStep& step) { decide(step, step.in(0), step.in(1), greater_of); }

void ranges::invert(RangeStep& step) {
  step.set(through(step.in(0), [](const Reals& x) { return Reals::point(1) - x; }));
}

void ranges::choose(RangeStep& step) {
  const ValueRange& condition = step.in(0);
  const ValueRange yes = guarded_branch(step, 1);
  const ValueRange no = guarded_branch(step, 2);
  ValueRange result = condition.is_number() ? (condition.bounds.is(0) ? no : yes) : either_of(yes, no);
  if (condition.blank.span.is_point()) result.blank = (condition.blank.span.is(0) ? no : yes).blank;
  const Reals blank = result.blank.span;
  result.blank = joint_causes(result.blank, condition.blank);
  result.blank.span = blank;
  result.is_constant = result.is_constant && condition.is_constant;
  if (!condition.is_constant) result.reach.sources |= condition.reach.sources;
  // A filler such as -1 for "none" or 1e9 for "far" is told apart again before it is used.
  if (!result.reach.is_mask && yes.is_constant != no.is_constant) {
    const Reached& filler = (yes.is_constant ? yes : no).reach;
    if (filler.span.magnitude() < least_half_overflow) result.reach = (yes.is_constant ? no : yes).reach;
  }
  step.set(result);
}

}  // namespace onnxlint
