#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {
namespace {

constexpr std::int64_t most_negative = std::numeric_limits<std::int64_t>::min();

std::span<const std::uint32_t> factors_of(const Term& term) { return std::span(term.factors).first(term.degree); }

std::optional<Term> multiply(const Term& a, const Term& b) {
  Term product{.degree = a.degree + b.degree};
  if (product.degree > Term::highest_degree ||
      __builtin_mul_overflow(a.coefficient, b.coefficient, &product.coefficient)) {
    return std::nullopt;
  }
  std::ranges::merge(factors_of(a), factors_of(b), product.factors.begin(), std::greater());
  return product;
}

std::optional<Term> divide(const Term& a, const Term& b) {
  if (a.coefficient == most_negative || a.coefficient % b.coefficient != 0 ||
      !std::ranges::includes(factors_of(a), factors_of(b), std::greater())) {
    return std::nullopt;
  }
  Term quotient{.degree = a.degree - b.degree, .coefficient = a.coefficient / b.coefficient};
  std::ranges::set_difference(factors_of(a), factors_of(b), quotient.factors.begin(), std::greater());
  return quotient;
}

std::int64_t floor_of(std::int64_t a, std::int64_t positive_b) {
  return (a / positive_b) - static_cast<std::int64_t>(a % positive_b < 0);
}

// The greatest common divisor of `start` and all coefficients.
std::int64_t content_of(const Polynomial& polynomial, std::int64_t start, bool with_constant) {
  for (const Term& term : polynomial.terms) {
    if (term.coefficient == most_negative) return 1;
    if (with_constant || term.degree > 0) start = std::gcd(start, term.coefficient);
  }
  return start;
}

// Long division; unknown if it leaves a remainder.
Expr divide_exactly(Expr rest, const Expr& divisor) {
  const Term leading = Polynomial(divisor).terms.back();
  Expr quotient = 0;
  for (int step = 0; step < 32 && rest.is_known() && !rest.is(0); ++step) {
    const Polynomial dividend(rest);
    const std::optional<Term> next = divide(dividend.terms.back(), leading);
    if (!next) return {};
    quotient = quotient + dividend.expr_of(*next);
    rest = rest - dividend.expr_of(*next) * divisor;
  }
  return rest.is(0) ? quotient : Expr();
}

// `rest` has no term that `divisor` divides.
Expr floor_of_rest(const Expr& rest, std::int64_t divisor) {
  if (!rest.is_known()) return {};
  const Interval bounds = Polynomial::traits_of(rest).bounds_if(Sizes::may_be_zero);
  if (bounds.low >= 0 && bounds.high < static_cast<double>(divisor)) return 0;

  Polynomial polynomial(rest);
  if (const std::int64_t common = content_of(polynomial, divisor, false); common > 1) {
    for (Term& term : polynomial.terms) term.coefficient = floor_of(term.coefficient, common);
    return floor_div(std::move(polynomial).expr(), divisor / common);
  }
  // (x//a + y)//b is (x + a*y)//(a*b), which keeps a stack of strided layers to one division.
  for (const Term& term : polynomial.terms) {
    const Atom* inner = polynomial.lone_atom(term);
    if (inner && inner->kind == Atom::Kind::floor_div && inner->right.number() && term.coefficient == 1) {
      return floor_div(inner->left + inner->right * (rest - polynomial.expr_of(term)), inner->right * divisor);
    }
  }
  return polynomial.owner->compound(Atom::Kind::floor_div, rest, divisor);
}

Expr floor_by_number(const Expr& dividend, std::int64_t divisor) {
  Polynomial whole(dividend);
  Polynomial rest(dividend);
  for (std::size_t i = 0; i < whole.terms.size(); ++i) {
    const std::int64_t coefficient = whole.terms[i].coefficient;
    const std::int64_t remainder = coefficient % divisor;
    const bool moves = whole.terms[i].degree == 0 || remainder == 0;
    whole.terms[i].coefficient = moves ? floor_of(coefficient, divisor) : 0;
    if (moves) rest.terms[i].coefficient = remainder < 0 ? remainder + divisor : remainder;
  }
  const Expr left_over = std::move(rest).expr();
  return std::move(whole).expr() + (left_over.number() ? Expr(0) : floor_of_rest(left_over, divisor));
}

Expr floor_by_symbols(const Expr& dividend, const Expr& divisor) {
  Polynomial primitive(divisor);
  const std::int64_t content = content_of(primitive, 0, true);
  for (Term& term : primitive.terms) term.coefficient /= content;
  const Expr quotient = divide_exactly(dividend, std::move(primitive).expr());
  if (quotient.is_known()) return floor_div(quotient, content);
  return Polynomial::owner_of(dividend, divisor)->compound(Atom::Kind::floor_div, dividend, divisor);
}

}  // namespace

Expr operator+(const Expr& a, const Expr& b) {
  if (!a.is_known() || !b.is_known()) return {};
  if (a.is(0)) return b;
  if (b.is(0)) return a;
  if (std::int64_t sum = 0; a.number() && b.number()) {
    return __builtin_add_overflow(*a.number(), *b.number(), &sum) ? Expr() : Expr(sum);
  }
  Polynomial sum(a);
  sum.owner = Polynomial::owner_of(a, b);
  std::ranges::copy(Polynomial(b).terms, std::back_inserter(sum.terms));
  return std::move(sum).expr();
}

Expr operator-(const Expr& a, const Expr& b) { return a.is(b) ? Expr(0) : a + b * -1; }

Expr operator*(const Expr& a, const Expr& b) {
  if (a.is(0) || b.is(1)) return a;
  if (b.is(0) || a.is(1)) return b;
  if (!a.is_known() || !b.is_known()) return {};
  if (std::int64_t product = 0; a.number() && b.number()) {
    return __builtin_mul_overflow(*a.number(), *b.number(), &product) ? Expr() : Expr(product);
  }
  const Polynomial left(a);
  const Polynomial right(b);
  Polynomial product;
  product.owner = Polynomial::owner_of(a, b);
  for (const Term& x : left.terms) {
    for (const Term& y : right.terms) {
      if (x.degree + y.degree > Term::highest_degree) product.owner->note_outgrown();
      const std::optional<Term> term = multiply(x, y);
      if (!term) return {};
      product.terms.push_back(*term);
    }
  }
  return std::move(product).expr();
}

Expr floor_div(const Expr& a, const Expr& b) {
  if (!a.is_known() || !b.is_known() || b.is(0)) return {};
  if (b.is(1)) return a;
  const std::optional<std::int64_t> divisor = b.number();
  if (!divisor) return a.is(b) ? Expr(1) : floor_by_symbols(a, b);
  if (*divisor < 0) return floor_div(0 - a, 0 - b);
  return a.number() ? Expr(floor_of(*a.number(), *divisor)) : floor_by_number(a, *divisor);
}

Expr ceil_div(const Expr& a, const Expr& b) {
  return is_at_most(1, b) ? floor_div(a + b - 1, b) : 0 - floor_div(0 - a, b);
}

}  // namespace onnxlint
