#include "linter/sizes/balance.h"

#include <algorithm>
#include <numeric>

#include "linter/shapes/symbolic/symbols.h"

namespace onnxlint {
namespace {

// What equals a size is not negative.
Expr without_floor_of_zero(const Expr& side) {
  const Polynomial polynomial(side);
  const bool is_lone = polynomial.terms.size() == 1 && polynomial.terms[0].coefficient == 1;
  const Atom* atom = is_lone ? polynomial.lone_atom(polynomial.terms[0]) : nullptr;
  if (!atom || atom->kind != Atom::Kind::max) return side;
  if (atom->left.is(0)) return atom->right;
  return atom->right.is(0) ? atom->left : side;
}

Expr positive_part(const Expr& sum) {
  Polynomial part(sum);
  std::erase_if(part.terms, [](const Term& term) { return term.coefficient < 0; });
  return std::move(part).expr();
}

}  // namespace

std::pair<Expr, Expr> balanced_sides(const Condition& condition) {
  const Expr& left = condition.left;
  const Expr& right = condition.right;
  if (condition.relation == Relation::multiple) {
    std::int64_t common = std::max<std::int64_t>(right.number().value_or(1), 1);
    const Polynomial dividend(left);
    for (const Term& term : dividend.terms) common = std::gcd(common, term.coefficient % common);
    return {floor_div(left, common), floor_div(right, common)};
  }
  if (!left.is_symbolic() || !right.is_symbolic()) return {left, right};
  const bool equates = condition.relation != Relation::at_most;
  const Expr excess = equates ? without_floor_of_zero(left) - without_floor_of_zero(right) : left - right;
  const Expr shortfall = 0 - excess;
  if (!excess.is_symbolic() || !shortfall.is_known()) return {left, right};
  return {positive_part(excess), positive_part(shortfall)};
}

}  // namespace onnxlint
