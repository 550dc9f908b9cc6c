#include "linter/shapes/condition.h"

#include <algorithm>

namespace onnxlint {

Expr Condition::pinned() const {
  if (relation != Relation::equal && relation != Relation::broadcast) return {};
  const Expr& dynamic = left.number() ? right : left;
  return other_than(dynamic).number() && is_unbounded(dynamic) ? dynamic : Expr();
}

void ConditionLog::add(const Condition& condition) {
  if (!seen_
           .emplace(condition.relation, condition.left.identity(), condition.right.identity(),
                    condition.guard.identity())
           .second) {
    return;
  }
  conditions_.push_back(condition);
  const Expr dynamic = condition.pinned();
  for (const Expr& symbol : symbols_in(dynamic)) {
    std::vector<std::int64_t>& sizes = pinned_[symbol.identity()];
    const bool takes_one = condition.relation == Relation::broadcast;
    const auto solution = solve_linear(dynamic, *condition.other_than(dynamic).number());
    if (!sizes.empty() || !solution || solution->second != 0 || (takes_one && !dynamic.is(symbol))) continue;
    sizes = {solution->first};
    if (takes_one) sizes.push_back(1);
  }
}

bool ConditionLog::pins(const Expr& expr) const {
  return !pinned_.empty() &&
         std::ranges::any_of(symbols_in(expr), [&](const Expr& symbol) { return pinned_.contains(symbol.identity()); });
}

std::vector<std::int64_t> ConditionLog::sizes_of(const Expr& expr) const {
  if (expr.number()) return {*expr.number()};
  const std::vector<Expr> symbols = symbols_in(expr);
  const auto found = symbols.size() == 1 ? pinned_.find(symbols.front().identity()) : pinned_.end();
  if (found == pinned_.end()) return {};
  std::vector<std::int64_t> sizes;
  for (const std::int64_t size : found->second) {
    const std::optional<std::int64_t> result = evaluate(expr, symbols.front(), size).number();
    if (!result) return {};
    sizes.push_back(*result);
  }
  return sizes;
}

std::optional<std::pair<std::int64_t, std::int64_t>> solve_linear(const Expr& expr, std::int64_t size) {
  const std::vector<Expr> symbols = symbols_in(expr);
  if (symbols.size() != 1) return std::nullopt;
  const Expr at_zero = evaluate(expr, symbols.front(), 0);
  const Expr slope = evaluate(expr, symbols.front(), 1) - at_zero;
  const std::optional<std::int64_t> rest = (size - at_zero).number();
  if (!rest || slope.number() < 1 || !expr.is(at_zero + slope * symbols.front())) return std::nullopt;
  return std::pair(*rest / *slope.number(), *rest % *slope.number());
}

}  // namespace onnxlint
