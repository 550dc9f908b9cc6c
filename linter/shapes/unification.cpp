// What follows when an operator needs two sizes to agree, or one to fit into another.

#include "linter/shapes/call.h"
#include "linter/shapes/interpreter.h"

namespace onnxlint {
namespace {

// `batch*seq` and `5*batch` compare as `seq` and 5 do. Absent if they have no symbol in common as a factor.
std::optional<std::pair<Expr, Expr>> without_common_symbol(const Expr& a, const Expr& b) {
  for (const Expr& symbol : b.is_symbolic() ? symbols_in(a) : std::vector<Expr>()) {
    const Expr rest_of_a = exact_div(a, symbol);
    const Expr rest_of_b = rest_of_a.is_known() ? exact_div(b, symbol) : Expr();
    if (rest_of_b.is_known()) return std::pair(rest_of_a, rest_of_b);
  }
  return std::nullopt;
}

// Of two equal sizes, the one that says more.
Expr plainer(const Expr& a, const Expr& b) {
  if (b.number() || !a.is_explicit()) return b.is_known() ? b : a;
  if (a.number() || !b.is_explicit()) return a;
  return Polynomial::traits_of(b).length < Polynomial::traits_of(a).length ? b : a;
}

}  // namespace

void Call::note_shared_names(const Expr& expr) {
  for (const Expr& symbol : symbols_in(expr)) {
    rests_on_shared_name_ = rests_on_shared_name_ || interpreter_.results_.origin_of(symbol).is_shared;
  }
}

void Call::record(Condition condition) {
  // In a branch, the condition may have checked the size.
  if (!always_runs() || reads_assumed_ || !interpreter_.guard_.is_known()) return;
  const auto is_count = [&](const auto& count) { return count.first.is(condition.right); };
  const bool needs_data = condition.relation == Relation::at_most && condition.left.number() > 1 &&
                          std::ranges::any_of(interpreter_.results_.counts, is_count);
  if (!needs_data && (!condition.left.is_explicit() || !condition.right.is_explicit())) return;
  condition.node = &node_;
  condition.guard = interpreter_.guard_;
  if (!condition.input) condition.input = checked_input_;
  interpreter_.results_.conditions.add(condition);
}

bool Call::can_equal(const Expr& a, const Expr& b) {
  if (!a.is_known() || !b.is_known() || a.is(b)) return true;
  if (differ(a, b, Sizes::may_be_zero)) return false;
  if (const auto rest = without_common_symbol(a, b)) return can_equal(rest->first, rest->second);
  if (a.number() || b.number()) {
    const auto solution = a.number() ? solve_linear(b, *a.number()) : solve_linear(a, *b.number());
    if (solution && solution->second != 0) return false;
  }
  record({.relation = Relation::equal, .left = a, .right = b});
  return true;
}

bool Call::fits(const Expr& needed, const Expr& available, std::string_view need, std::size_t input) {
  if (is_at_most(needed, available)) return true;
  if (is_at_most(available + 1, needed, Sizes::may_be_zero)) return false;
  record({.relation = Relation::at_most, .left = needed, .right = available, .need = need, .input = input});
  return true;
}

bool Call::divides(const Expr& divisor, const Expr& size) {
  if (!size.is_known() || !divisor.is_known() || divisor.is(0) || exact_div(size, divisor).is_known()) return true;
  if (size.number() && divisor.number()) return false;
  if (const auto rest = without_common_symbol(size, divisor)) return divides(rest->second, rest->first);
  record({.relation = Relation::multiple, .left = size, .right = divisor});
  return true;
}

std::optional<Expr> Call::unify(const Expr& a, const Expr& b) {
  if (can_equal(a, b)) return plainer(a, b);
  note_shared_names(a);
  note_shared_names(b);
  return std::nullopt;
}

std::optional<Expr> Call::broadcast(const Expr& a, const Expr& b) {
  if (a.is(b) || b.is(1)) return a;
  if (a.is(1)) return b;
  if (a.number() && b.number()) return std::nullopt;
  if (a.number() || b.number()) {
    const Expr& fixed = a.number() ? a : b;
    const Expr& dynamic = a.number() ? b : a;
    if (differ(dynamic, 1, Sizes::may_be_zero)) return unify(a, b);
    record({.relation = Relation::broadcast, .left = dynamic, .right = fixed});
    return fixed;
  }
  record({.relation = Relation::broadcast, .left = a, .right = b});
  // Either may be 1, and then the other decides.
  return a.is_explicit() && b.is_explicit() ? max(a, b) : Expr();
}

std::optional<std::vector<Expr>> Call::broadcast(Dims a, Dims b) {
  if (a.size() < b.size()) std::swap(a, b);
  std::vector<Expr> dims = to_vector(a);
  const std::size_t offset = a.size() - b.size();
  for (std::size_t axis = 0; axis < b.size(); ++axis) {
    const std::optional<Expr> size = broadcast(dims[offset + axis], b[axis]);
    if (!size) return std::nullopt;
    dims[offset + axis] = *size;
  }
  return dims;
}

}  // namespace onnxlint
