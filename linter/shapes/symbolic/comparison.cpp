#include <cmath>

#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {
namespace {

constexpr int deepest_proof = 4;

// Bounds alone cannot show that `seq - min(seq,512)` is not negative, so the newest compound atom is opened up.
bool is_not_negative(const Expr& expr, Sizes sizes, int depth) {
  const Interval bounds = Polynomial::traits_of(expr).bounds_if(sizes);
  if (bounds.low >= 0) return true;
  if (bounds.high < 0 || !expr.is_symbolic() || depth == 0) return false;

  const Polynomial polynomial(expr);
  for (auto term = polynomial.terms.rbegin(); term != polynomial.terms.rend(); ++term) {
    const Atom* atom = polynomial.lone_atom(*term);
    if (!atom || !atom->left.is_known()) continue;
    const Expr rest = expr - polynomial.expr_of(*term);
    const Expr factor = term->coefficient;
    if (atom->kind == Atom::Kind::floor_div) {
      if (!atom->right.number()) continue;
      // x//d lies between (x-d+1)/d and x/d, and a whole number above -1 is not negative.
      const Expr slack = atom->right - 1;
      const Expr least = factor * (term->coefficient > 0 ? atom->left - slack : atom->left);
      return is_not_negative(atom->right * rest + least + slack, sizes, depth - 1);
    }
    const auto holds_for = [&](const Expr& side) { return is_not_negative(rest + factor * side, sizes, depth - 1); };
    const bool either_will_do = (atom->kind == Atom::Kind::max) == (term->coefficient > 0);
    return either_will_do ? holds_for(atom->left) || holds_for(atom->right)
                          : holds_for(atom->left) && holds_for(atom->right);
  }
  return false;
}

// The divisor may grow as fast as the dividend does.
bool divides_by_symbols(const Expr& expr) {
  if (!expr.is_symbolic()) return false;
  const Polynomial polynomial(expr);
  for (const Term& term : polynomial.terms) {
    for (std::size_t i = 0; i < term.degree; ++i) {
      const Atom& atom = polynomial.owner->atom(term.factors[i]);
      if (atom.kind == Atom::Kind::floor_div && atom.right.is_symbolic()) return true;
      if (divides_by_symbols(atom.left) || divides_by_symbols(atom.right)) return true;
    }
  }
  return false;
}

Expr extreme(Atom::Kind kind, const Expr& a, const Expr& b) {
  if (!a.is_known() || !b.is_known()) return {};
  if (is_at_most(a, b)) return kind == Atom::Kind::min ? a : b;
  if (is_at_most(b, a)) return kind == Atom::Kind::min ? b : a;
  return Polynomial::owner_of(a, b)->compound(kind, a, b);
}

}  // namespace

bool Expr::is_explicit() const { return known_ && (!sum_ || sum_->traits.is_explicit); }

bool is_at_most(const Expr& a, const Expr& b, Sizes sizes) {
  if (a.number() && b.number()) return a.number() <= b.number();
  return is_not_negative(b - a, sizes, deepest_proof);
}

bool differ(const Expr& a, const Expr& b, Sizes sizes) {
  if (a.number() && b.number()) return a.number() != b.number();
  return !a.is(b) && (is_at_most(a + 1, b, sizes) || is_at_most(b + 1, a, sizes));
}

bool is_unbounded(const Expr& expr) {
  const Interval bounds = Polynomial::traits_of(expr).bounds_if(Sizes::positive);
  return expr.is_explicit() && std::isfinite(bounds.low) && std::isinf(bounds.high) && !divides_by_symbols(expr);
}

Expr min(const Expr& a, const Expr& b) { return extreme(Atom::Kind::min, a, b); }
Expr max(const Expr& a, const Expr& b) { return extreme(Atom::Kind::max, a, b); }

}  // namespace onnxlint
