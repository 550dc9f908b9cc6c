// Sums, floor divisions, minima and maxima of one size are straight lines on the sizes `n`, `n + period`,
// `n + 2*period` and so on, up to the point where two lines cross. So a constraint is solved exactly by trying one
// period, and then leaping to the next crossing.

#include "linter/sizes/constraint.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {
namespace {

using Kind = Formula::Operation;

// A product of a size with itself is no line, so each size has to be tried.
constexpr std::int64_t most_leaps = 2048;
// Sums and products of two numbers below this are checked without overflowing themselves.
constexpr double largest_value = 0x1p61;

struct Line {
  std::int64_t value = 0;
  std::int64_t rise = 0;  // With each period.
};

Line operator-(Line a, Line b) { return {a.value - b.value, a.rise - b.rise}; }

std::int64_t rounded_down(std::int64_t a, std::int64_t b) {
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// Tries the sizes of one period, and works out for how many periods the results hold.
class Leap {
 public:
  Leap(std::size_t axis, const Point& point, std::int64_t period) : axis_(axis), point_(point), period_(period) {}

  bool holds(const Constraint& constraint, std::int64_t size) {
    size_ = size;
    is_defined_ = true;
    if (is_zero(evaluate(constraint.guard)) || !is_defined_) return true;
    const Line left = evaluate(constraint.left);
    const Line right = evaluate(constraint.right);
    return compare(constraint.relation, left, right) || !is_defined_;
  }

  std::int64_t periods = SizeSet::horizon;
  std::int64_t growth = 1;  // By which the period must be multiplied, for a division to give lines.
  bool is_curved = false;

 private:
  bool compare(Relation relation, Line left, Line right) {
    if (relation == Relation::at_most) return !is_negative(right - left);
    if (relation == Relation::multiple) return is_zero(left - multiply(divide(left, right), right));
    return is_zero(left - right) ||
           (relation == Relation::broadcast && (is_zero(left - Line{1}) || is_zero(right - Line{1})));
  }

  bool is_negative(Line line) {
    if (line.value < 0 && line.rise > 0) periods = std::min(periods, (line.rise - 1 - line.value) / line.rise);
    if (line.value >= 0 && line.rise < 0) periods = std::min(periods, (line.value / -line.rise) + 1);
    return line.value < 0;
  }

  bool is_zero(Line line) {
    const bool is_below = is_negative(line);
    return !is_negative(Line() - line) && !is_below;
  }

  Line undefined() {
    is_defined_ = false;
    periods = 1;
    return {};
  }

  Line curved(std::int64_t value) {
    is_curved = true;
    periods = 1;
    return {value};
  }

  static double magnitude(Line line) {
    return static_cast<double>(std::max(std::abs(line.value), std::abs(line.rise)));
  }

  Line multiply(Line a, Line b) {
    if (magnitude(a) * magnitude(b) > largest_value) return undefined();
    if (a.rise != 0 && b.rise != 0) return curved(a.value * b.value);
    return {a.value * b.value, (a.value * b.rise) + (a.rise * b.value)};
  }

  Line divide(Line a, Line b) {
    if (b.value == 0) return undefined();
    if (b.rise != 0) {
      // The quotient stays as it is while the remainder lies between 0 and the divisor.
      const Line quotient{rounded_down(a.value, b.value)};
      const Line remainder = a - multiply(quotient, b);
      for (const Line bound : {b, remainder, remainder - b}) is_zero(bound);
      return quotient;
    }
    if (a.rise % b.value != 0) growth = std::max(growth, std::abs(b.value) / std::gcd(a.rise, b.value));
    return {rounded_down(a.value, b.value), a.rise / b.value};
  }

  Line apply(Kind operation, Line a, Line b) {
    if (magnitude(a) > largest_value || magnitude(b) > largest_value) return undefined();
    if (operation == Kind::add) return a - (Line() - b);
    if (operation == Kind::subtract) return a - b;
    if (operation == Kind::multiply) return multiply(a, b);
    if (operation == Kind::divide) return divide(a, b);
    return is_negative(a - b) == (operation == Kind::min) ? a : b;
  }

  Line evaluate(const Formula& formula) {
    for (const auto [operation, value] : formula.steps) {
      if (operation == Kind::number) {
        stack_.push_back({std::max(value, -std::numeric_limits<std::int64_t>::max())});
      } else if (operation == Kind::axis) {
        stack_.push_back(std::cmp_equal(value, axis_) ? Line{size_, period_} : Line{point_[value]});
      } else {
        const Line right = pop();
        stack_.back() = apply(operation, stack_.back(), right);
      }
    }
    const Line result = pop();
    return magnitude(result) > largest_value ? undefined() : result;
  }

  Line pop() {
    const Line top = stack_.back();
    stack_.pop_back();
    return top;
  }

  std::size_t axis_;
  const Point& point_;
  std::int64_t period_;
  std::int64_t size_ = 0;
  bool is_defined_ = true;
  std::vector<Line> stack_;
};

// Over all sizes of the axis from `least` up.
Interval bounds_from(const Formula& formula, std::size_t axis, const Point& point, std::int64_t least) {
  std::vector<Interval> stack;
  for (const auto [operation, value] : formula.steps) {
    if (operation == Kind::number || operation == Kind::axis) {
      const bool is_own = operation == Kind::axis && std::cmp_equal(value, axis);
      stack.push_back(exactly(operation == Kind::number ? value : is_own ? least : point[value]));
      if (is_own) stack.back().high = std::numeric_limits<double>::infinity();
      continue;
    }
    const Interval b = stack.back();
    stack.pop_back();
    Interval& a = stack.back();
    if (operation == Kind::add || operation == Kind::subtract) {
      a = a + (operation == Kind::add ? b : b * exactly(-1));
    } else if (operation == Kind::multiply) {
      a = a * b;
    } else {
      const Atom::Kind extreme = operation == Kind::min ? Atom::Kind::min : Atom::Kind::max;
      a = compound_bounds(operation == Kind::divide ? Atom::Kind::floor_div : extreme, a, b);
    }
  }
  return stack.back();
}

// Whether it holds at all sizes from `least` up, or at none. Absent if bounds cannot tell.
std::optional<bool> truth_from(const Constraint& constraint, std::size_t axis, const Point& point, std::int64_t least) {
  const Interval left = bounds_from(constraint.left, axis, point, least);
  const Interval right = bounds_from(constraint.right, axis, point, least);
  if (constraint.relation == Relation::at_most && left.high <= right.low) return true;
  const bool is_above = left.low > right.high;
  const bool is_below = left.high < right.low;
  bool fails = is_above || is_below;
  if (constraint.relation == Relation::broadcast) fails = fails && left.low > 1 && right.low > 1;
  if (constraint.relation == Relation::multiple) fails = is_below && left.low > 0;
  return fails && bounds_from(constraint.guard, axis, point, least).low > 0 ? std::optional(false) : std::nullopt;
}

}  // namespace

std::vector<std::size_t> Constraint::axes() const {
  return Formula::of(Kind::add, Formula::of(Kind::add, left, right), guard).axes();
}

bool Constraint::holds_at(const Point& point) const { return Leap(point.size(), point, 1).holds(*this, 0); }

Solution solve(const Constraint& constraint, std::size_t axis, const Point& point) {
  Solution solution{.sizes = {{}}};
  std::int64_t period = 1;
  std::int64_t first = 1;
  for (std::int64_t leaps = 0; first <= SizeSet::horizon && leaps < most_leaps;) {
    Leap leap(axis, point, period);
    std::string pattern(period, '0');
    for (std::int64_t size = first; size < first + period && (leap.growth == 1 || size == first); ++size) {
      ++solution.sizes_tried;
      if (leap.holds(constraint, size)) pattern[size % period] = '1';
    }
    if (leap.growth > 1 && leap.growth <= SizeSet::longest_period / period) {
      period *= leap.growth;
      continue;
    }
    const bool is_stuck = leap.growth > 1;
    if (is_stuck && period > 1) break;
    const std::int64_t last = std::min(first + ((is_stuck ? 1 : leap.periods) * period) - 1, SizeSet::horizon);
    solution.sizes.append(first, last, std::move(pattern));
    first = last + 1;
    leaps += leap.is_curved ? period : std::min<std::int64_t>(period, 32);
    if (const auto rest = leap.is_curved ? truth_from(constraint, axis, point, first) : std::nullopt) {
      solution.sizes.append(first, SizeSet::horizon, *rest ? "1" : "0");
      return solution;
    }
  }
  solution.is_exact = first > SizeSet::horizon;
  solution.sizes.append(first, SizeSet::horizon, "1");
  return solution;
}

}  // namespace onnxlint
