#include "linter/shapes/symbolic/symbols.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace onnxlint {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// Far beyond what real shapes need; without a limit, expressions could double at every node.
constexpr std::size_t longest_expression = 200;

double product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

}  // namespace

Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }

Interval operator*(Interval a, Interval b) {
  const auto [low, high] =
      std::minmax({product(a.low, b.low), product(a.low, b.high), product(a.high, b.low), product(a.high, b.high)});
  return {low, high};
}

Interval exactly(std::int64_t number) { return {static_cast<double>(number), static_cast<double>(number)}; }

Interval compound_bounds(Atom::Kind kind, Interval a, Interval b) {
  if (kind == Atom::Kind::min) return {std::min(a.low, b.low), std::min(a.high, b.high)};
  if (kind == Atom::Kind::max) return {std::max(a.low, b.low), std::max(a.high, b.high)};
  if (b.low < 0) return {-infinity, infinity};
  const double least_divisor = std::max(b.low, 1.0);  // Division by zero has no result to bound.
  const double most_divisor = std::max(b.high, 1.0);
  return {std::floor(a.low / (a.low < 0 ? least_divisor : most_divisor)),
          a.high < 0 ? -1 : std::floor(a.high / least_divisor)};
}

Polynomial::Polynomial(const Expr& expr) {
  terms.reserve(4);
  if (expr.constant_ != 0) terms.push_back({.coefficient = expr.constant_});
  if (!expr.sum_) return;
  owner = expr.sum_->owner;
  terms.insert(terms.end(), expr.sum_->terms.begin(), expr.sum_->terms.end());
}

Expr Polynomial::expr() && {
  std::ranges::sort(terms);
  std::size_t kept = 0;
  for (const Term& term : terms) {
    if (kept == 0 || !terms[kept - 1].is_like(term)) {
      terms[kept++] = term;
    } else if (__builtin_add_overflow(terms[kept - 1].coefficient, term.coefficient, &terms[kept - 1].coefficient)) {
      return {};
    }
  }
  terms.resize(kept);
  const std::int64_t constant = !terms.empty() && terms.front().degree == 0 ? terms.front().coefficient : 0;
  std::erase_if(terms, [](const Term& term) { return term.degree == 0 || term.coefficient == 0; });
  return terms.empty() ? Expr(constant) : owner->intern(std::move(terms), constant);
}

Expr Polynomial::expr_of(const Term& term) const {
  Polynomial single;
  single.owner = owner;
  single.terms = {term};
  return std::move(single).expr();
}

const Atom* Polynomial::lone_atom(const Term& term) const {
  return term.degree == 1 ? &owner->atom(term.factors[0]) : nullptr;
}

Traits Polynomial::traits_of(const Expr& expr) {
  if (!expr.known_) return {.bounds = {{{-infinity, infinity}, {-infinity, infinity}}}, .is_explicit = false};
  Traits traits = expr.sum_ ? expr.sum_->traits : Traits{};
  for (Interval& bounds : traits.bounds) bounds = bounds + exactly(expr.constant_);
  return traits;
}

Symbols* Polynomial::owner_of(const Expr& a, const Expr& b) {
  if (a.sum_) return a.sum_->owner;
  return b.sum_ ? b.sum_->owner : nullptr;
}

Expr Symbols::symbol(std::string name) {
  return add_atom({.name = std::move(name), .traits = {.bounds = {{{1, infinity}, {0, infinity}}}}});
}

Expr Symbols::opaque() {
  return add_atom(
      {.kind = Atom::Kind::opaque, .traits = {.bounds = {{{0, infinity}, {0, infinity}}}, .is_explicit = false}});
}

void Symbols::know_as_size(const Expr& size) {
  if (!size.sum_) return;
  const auto tighten = [&](Traits& traits) {
    for (Interval& bounds : traits.bounds) bounds.low = std::max(bounds.low, -static_cast<double>(size.constant_));
  };
  tighten(size.sum_->traits);
  const Term& term = size.sum_->terms.front();
  if (size.sum_->terms.size() == 1 && term.degree == 1 && term.coefficient == 1)
    tighten(atoms_[term.factors[0]].traits);
}

Expr Symbols::compound(Atom::Kind kind, const Expr& left, const Expr& right) {
  const auto key = std::tuple(kind, left.sum_, left.constant_, right.sum_, right.constant_);
  if (const auto found = compounds_.find(key); found != compounds_.end()) return found->second;

  const Traits a = Polynomial::traits_of(left);
  const Traits b = Polynomial::traits_of(right);
  Traits traits{.is_explicit = a.is_explicit && b.is_explicit, .length = a.length + b.length};
  for (std::size_t i = 0; i < traits.bounds.size(); ++i) {
    traits.bounds[i] = compound_bounds(kind, a.bounds[i], b.bounds[i]);
  }
  const Expr expr = add_atom({.kind = kind, .left = left, .right = right, .traits = traits});
  compounds_.emplace(key, expr);
  if (kind != Atom::Kind::floor_div) {
    compounds_.emplace(std::tuple(kind, right.sum_, right.constant_, left.sum_, left.constant_), expr);
  }
  return expr;
}

Expr Symbols::intern(std::vector<Term> terms, std::int64_t constant) {
  Sum sum{.terms = std::move(terms), .owner = this, .traits = {.length = 0}};
  const auto at = sums_.lower_bound(sum);
  if (at != sums_.end() && at->terms == sum.terms) return {&*at, constant};

  for (const Term& term : sum.terms) {
    std::array<Interval, 2> bounds{exactly(term.coefficient), exactly(term.coefficient)};
    for (std::size_t i = 0; i < term.degree; ++i) {
      const Traits& factor = atoms_[term.factors[i]].traits;
      bounds = {bounds[0] * factor.bounds[0], bounds[1] * factor.bounds[1]};
      sum.traits.is_explicit = sum.traits.is_explicit && factor.is_explicit;
      sum.traits.length += factor.length;
    }
    sum.traits.bounds = {sum.traits.bounds[0] + bounds[0], sum.traits.bounds[1] + bounds[1]};
  }
  if (sum.traits.length > longest_expression) {
    note_outgrown();
    return {};
  }
  return {&*sums_.insert(at, std::move(sum)), constant};
}

Expr Symbols::add_atom(Atom atom) {
  atoms_.push_back(std::move(atom));
  return intern({{.degree = 1, .factors = {static_cast<std::uint32_t>(atoms_.size() - 1)}, .coefficient = 1}}, 0);
}

}  // namespace onnxlint
