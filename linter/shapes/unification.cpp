// What follows when an operator needs two sizes to agree.

#include "linter/shapes/call.h"
#include "linter/shapes/interpreter.h"

namespace onnxlint {
namespace {

constexpr std::int64_t largest_size = std::int64_t{1} << 31;

// The least value of `symbol` at which `expr`, which grows with it, reaches `size`.
std::int64_t first_reaching(const Expr& expr, const Expr& symbol, std::int64_t size) {
  std::int64_t low = 0;
  std::int64_t high = largest_size;
  while (low < high) {
    const std::int64_t middle = low + ((high - low) / 2);
    if (evaluate(expr, symbol, middle).number().value_or(size) >= size) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

bool is_linear(const Expr& expr, const Expr& symbol) {
  const Expr at_zero = evaluate(expr, symbol, 0);
  return expr.is(at_zero + (evaluate(expr, symbol, 1) - at_zero) * symbol);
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

// Returns whether `dynamic` can be `size` at all.
bool Call::pin(const Expr& dynamic, std::int64_t size, bool by_broadcast) {
  if (!is_unbounded(dynamic)) return true;
  const Pin* earlier = interpreter_.pins_.find(dynamic);
  if (earlier && earlier->size == size && (by_broadcast || !earlier->by_broadcast)) return true;
  Pin pin{&node_, dynamic, size, by_broadcast};
  const std::vector<Expr> symbols = symbols_in(dynamic);
  if (symbols.size() == 1) {
    const std::int64_t least = first_reaching(dynamic, symbols[0], size);
    if (evaluate(dynamic, symbols[0], least).is(size)) {
      pin.solutions = {least, size < largest_size ? first_reaching(dynamic, symbols[0], size + 1) - 1 : least};
    } else if (!by_broadcast && size < largest_size && is_linear(dynamic, symbols[0])) {
      return false;
    }
  }
  // In a branch, the condition may have checked the size.
  if (!always_runs() || reads_assumed_) return true;
  if (!earlier) {
    interpreter_.pins_.add(pin);
  } else if (earlier->size != size && !earlier->by_broadcast && !by_broadcast) {
    note_shared_names(dynamic);
    report(fault(FaultKind::shape, "{} needs `{}` to be {}, but {} needs it to be {}", node_, dynamic, size,
                 *earlier->node, earlier->size)
               .help("no size satisfies both: the two parts of the graph were made for different inputs"));
  }
  return true;
}

bool Call::can_equal(const Expr& a, const Expr& b) {
  if (!a.is_known() || !b.is_known() || a.is(b)) return true;
  if (differ(a, b, Sizes::may_be_zero)) return false;
  if (a.number()) return pin(b, *a.number(), false);
  if (b.number()) return pin(a, *b.number(), false);
  // `batch*seq` equals `5*batch` only if `seq` is 5.
  for (const Expr& symbol : symbols_in(a)) {
    const Expr rest_of_a = exact_div(a, symbol);
    const Expr rest_of_b = rest_of_a.is_known() ? exact_div(b, symbol) : Expr();
    if (rest_of_b.is_known()) return can_equal(rest_of_a, rest_of_b);
  }
  if (always_runs()) interpreter_.results_.ties.emplace_back(a, b);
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
    pin(dynamic, *fixed.number(), true);
    return fixed;
  }
  if (always_runs()) interpreter_.results_.ties.emplace_back(a, b);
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
