#include "linter/axes/tokens/cell.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

Cell doubt() { return {}; }

// The result of an operation that keeps an offset, such as a sum.
Cell like_both(const Cell& a, const Cell& b, double value) {
  if (a.is_doubtful() || b.is_doubtful() || std::isnan(value)) return doubt().with_marks_of(a).with_marks_of(b);
  return (a.is_exact() && b.is_exact() ? Cell::exactly(value) : Cell::near(value)).with_marks_of(a).with_marks_of(b);
}

Cell negated(const Cell& a) { return a.is_doubtful() ? a : like_both(a, a, 0.0 - a.value); }

Cell activation(const Cell& a) {
  return (a.is_doubtful() || a.value != 0 || a.is_exact() ? doubt() : Cell::near()).with_marks_of(a);
}

template <double (*function)(double)>
Cell computed(const Cell& a) {
  if (!a.is_exact()) return activation(a);
  return std::isnan(function(a.value)) ? doubt() : Cell::exactly(function(a.value));
}

// The functions of the standard library must not have their addresses taken.
double square_root(double x) { return std::sqrt(x); }
double logarithm(double x) { return std::log(x); }
double magnitude(double x) { return std::abs(x); }
double rounded_down(double x) { return std::floor(x); }
double inverse(double x) { return x == 0 ? std::numeric_limits<double>::infinity() : 1 / x; }

Cell exponential(const Cell& a) {
  if (!a.is_doubtful() && a.value <= -hiding_gap) return Cell::exactly(0);
  return a.is(0) ? Cell::exactly(1) : Cell::near().with_marks_of(a.is_doubtful() ? doubt() : a);
}

// Never quite 0, unless a mask has made its operand so.
Cell smooth(const Cell& a) { return a.is_exact() && std::abs(a.value) < hiding_gap ? Cell::near() : activation(a); }

template <class Compare>
Cell compared(const Cell& a, const Cell& b) {
  return a.is_exact() && b.is_exact() ? Cell::exactly(Compare()(a.value, b.value) ? 1 : 0) : doubt();
}

Cell both(const Cell& a, const Cell& b) {
  return a.is(0) || b.is(0) ? Cell::exactly(0) : compared<std::logical_and<>>(a, b);
}
Cell either(const Cell& a, const Cell& b) {
  return a.is(1) || b.is(1) ? Cell::exactly(1) : compared<std::logical_or<>>(a, b);
}
Cell greater_of(const Cell& a, const Cell& b) { return like_both(a, b, std::max(a.value, b.value)); }
Cell lesser_of(const Cell& a, const Cell& b) { return like_both(a, b, std::min(a.value, b.value)); }
Cell difference_of(const Cell& a, const Cell& b) { return sum_of(a, negated(b)); }
Cell quotient_of(const Cell& a, const Cell& b) {
  return a.is_exact() && b.is_exact() && b.value != 0 ? Cell::exactly(double{a.value} / b.value)
                                                      : product_of(a, computed<inverse>(b));
}
Cell power_of(const Cell& a, const Cell& b) {
  return a.is_exact() && b.is_exact() ? like_both(a, b, std::pow(a.value, b.value)) : activation(a);
}
Cell unknown_function(const Cell& /*a*/, const Cell& /*b*/) { return doubt(); }

template <class Function, std::size_t count>
Function* named(const std::array<std::pair<std::string_view, Function*>, count>& table, const Node& node,
                Function* otherwise) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return node.is(row.first); });
  return found == table.end() ? otherwise : found->second;
}

}  // namespace

Cell Cell::near(double number) {
  return {.kind = Kind::near, .value = std::abs(number) < hiding_gap ? 0 : static_cast<float>(number)};
}

Cell sum_of(const Cell& a, const Cell& b) { return like_both(a, b, a.value + b.value); }

Cell product_of(const Cell& a, const Cell& b) {
  // An activation that is scaled this much may be a mask that came in as a number.
  constexpr float masking_factor = 1000;
  if (a.is(0) || b.is(0)) return Cell::exactly(0);
  if (a.is_doubtful()) return b.is_doubtful() ? doubt() : a;
  if (b.is_doubtful()) return b;
  if (a.is_exact() != b.is_exact() && std::abs(a.is_exact() ? a.value : b.value) >= masking_factor) return doubt();
  if (!a.is_exact() && !b.is_exact() && (a.value != 0 || b.value != 0)) return doubt();
  return like_both(a, b, a.value * b.value);
}

CellFunction::CellFunction(const Node& node, ElementType element)
    : chooses_(node.is("Where")), clips_(node.is("Clip") && node.attributes.empty()), element_(element) {
  using Unary = Cell(const Cell&);
  using Binary = Cell(const Cell&, const Cell&);
  static constexpr auto unary = std::to_array<std::pair<std::string_view, Unary*>>({
      {"Neg", negated},
      {"Exp", exponential},
      {"Sqrt", computed<square_root>},
      {"Log", computed<logarithm>},
      {"Abs", computed<magnitude>},
      {"Floor", computed<rounded_down>},
      {"Reciprocal", computed<inverse>},
      {"Sin", [](const Cell& a) { return Cell::near().with_marks_of(a); }},
      {"Cos", [](const Cell& a) { return Cell::near().with_marks_of(a); }},
      {"Sigmoid", smooth},
      {"Not", [](const Cell& a) { return compared<std::equal_to<>>(a, Cell::exactly(0)); }},
      {"IsNaN", [](const Cell& /*a*/) { return Cell::exactly(0); }},
  });
  static constexpr auto binary = std::to_array<std::pair<std::string_view, Binary*>>({
      {"Add", sum_of},
      {"Sum", sum_of},
      {"Sub", difference_of},
      {"Mul", product_of},
      {"Div", quotient_of},
      {"Pow", power_of},
      {"Max", greater_of},
      {"Min", lesser_of},
      {"And", both},
      {"Or", either},
      {"BitwiseAnd",
       [](const Cell& a, const Cell& b) {
         return a.is(0) || b.is(0) ? Cell::exactly(0) : a.is(1) && b.is(1) ? a : doubt();
       }},
      {"Xor", compared<std::not_equal_to<>>},
      {"Equal", compared<std::equal_to<>>},
      {"Less", compared<std::less<>>},
      {"LessOrEqual", compared<std::less_equal<>>},
      {"Greater", compared<std::greater<>>},
      {"GreaterOrEqual", compared<std::greater_equal<>>},
  });
  if (has_trait(node, Trait::broadcasts)) {
    binary_ = named<Binary>(binary, node, unknown_function);
  } else if (has_trait(node, Trait::casts | Trait::copies) || node.is("Dropout")) {
    unary_ = [](const Cell& a) { return a; };
  } else {
    unary_ = named<Unary>(unary, node, activation);
  }
}

Cell CellFunction::operator()(std::span<const Cell> operands) const {
  Cell result = operands.front();
  if (chooses_ && operands.size() == 3) {
    if (!result.is_exact()) return doubt();
    const Cell& chosen = operands[result.is(0) ? 2 : 1];
    const Cell& other = operands[result.is(0) ? 1 : 2];
    // A score that is hidden still shows whose row it is in.
    const bool hides = chosen.is_exact() && chosen.value <= -hiding_gap && other.kind == Cell::Kind::near;
    return hides ? Cell::near(chosen.value).with_marks_of({.is_marked = other.is_marked}) : chosen;
  }
  if (clips_ && operands.size() == 3) {
    result = lesser_of(greater_of(result, operands[1]), operands[2]);
  } else if (unary_) {
    result = unary_(result);
  } else {
    for (const Cell& operand : operands.subspan(1)) result = binary_(result, operand);
  }
  if (is_float(element_)) return result;
  if (!result.is_exact()) return doubt().with_marks_of(result);
  if (element_ == ElementType::boolean) return Cell::exactly(result.is(0) ? 0 : 1);
  return Cell::exactly(std::trunc(result.value));
}

Cell marks_of_all(std::span<const Cell> cells, const Node* crossing) {
  Cell result = Cell::near();
  bool has_other_token = false;
  for (const Cell& cell : cells) {
    if (cell.is_exact()) continue;
    has_other_token = has_other_token || !cell.is_marked;
    if (!crossing || !cell.is_doubtful()) result = result.with_marks_of(cell);
  }
  if (!crossing || !result.is_marked || !(has_other_token || result.leak)) return result;
  return {.kind = Cell::Kind::near, .leak = result.leak ? result.leak : crossing};
}

void apply_softmax(std::span<Cell> scores, const Node* crossing) {
  const float greatest = std::ranges::max(scores, {}, &Cell::value).value;
  // Where all is hidden, the row belongs to padding.
  if (greatest <= -hiding_gap || std::ranges::any_of(scores, &Cell::is_doubtful)) {
    std::ranges::fill(scores, doubt());
    return;
  }
  const bool is_others_row =
      std::ranges::any_of(scores, [](const Cell& score) { return !score.is_exact() && !score.is_marked; });
  for (Cell& score : scores)
    score = score.value <= greatest - hiding_gap ? Cell::exactly(0) : Cell::near().with_marks_of(score);
  Cell weight = marks_of_all(scores, crossing);
  // All the weight is on the marked token.
  if (crossing && weight.is_marked && is_others_row) weight = {.kind = Cell::Kind::near, .leak = crossing};
  for (Cell& score : scores) {
    if (!score.is_exact()) score = weight;
  }
}

}  // namespace onnxlint::axes
