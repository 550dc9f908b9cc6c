#pragma once

// Integer expressions over a model's input symbols: `batch`, `12*seq`, `past+seq`, `(height+1)//2`.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "linter/text/formatting.h"

namespace onnxlint {

struct Sum;

/// A number, a polynomial in symbols, or unknown. Equal expressions have one form, so comparing them is cheap.
/// Arithmetic never fails: what overflows or grows too large becomes unknown.
class Expr {
 public:
  Expr() = default;
  Expr(std::int64_t number) : constant_(number), known_(true) {}  // NOLINT(*-explicit-constructor)

  [[nodiscard]] bool is_known() const { return known_; }
  [[nodiscard]] std::optional<std::int64_t> number() const {
    return known_ && !sum_ ? std::optional(constant_) : std::nullopt;
  }
  [[nodiscard]] bool is_symbolic() const { return sum_ != nullptr; }
  /// Whether it is a number, or is made of input symbols alone.
  [[nodiscard]] bool is_explicit() const;
  /// Certain equality: false if either is unknown.
  [[nodiscard]] bool is(const Expr& other) const {
    return known_ && other.known_ && sum_ == other.sum_ && constant_ == other.constant_;
  }
  /// A key for containers, which known expressions share if and only if they are equal.
  [[nodiscard]] std::pair<const Sum*, std::int64_t> identity() const { return {sum_, constant_}; }

 private:
  friend class Symbols;
  friend struct Polynomial;
  Expr(const Sum* sum, std::int64_t constant) : sum_(sum), constant_(constant), known_(true) {}

  const Sum* sum_ = nullptr;
  std::int64_t constant_ = 0;
  bool known_ = false;
};

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
/// Rounds down. Unknown for a divisor of zero.
Expr floor_div(const Expr& a, const Expr& b);
Expr ceil_div(const Expr& a, const Expr& b);

/// What may be taken for granted about input symbols.
enum class Sizes : std::uint8_t {
  positive,     ///< Each is 1 or more. Shapes are simplified so: `x[:, :1]` has one column.
  may_be_zero,  ///< For conditions, which may be there just for the empty case.
};

/// Whether `a <= b` is certain.
bool is_at_most(const Expr& a, const Expr& b, Sizes sizes = Sizes::positive);
/// Whether `a != b` is certain.
bool differ(const Expr& a, const Expr& b, Sizes sizes = Sizes::positive);
/// Whether it is explicit and outgrows any bound as its symbols grow, unlike `min(seq,512)`.
bool is_unbounded(const Expr& expr);

Expr min(const Expr& a, const Expr& b);
Expr max(const Expr& a, const Expr& b);

/// In Python's syntax; `?` unless it is explicit.
std::string in_words(const Expr& expr);

/// The input symbols in it, each once, in the order of their declaration.
std::vector<Expr> symbols_in(const Expr& expr);
/// Its value when `symbol` has the given size; unknown if other symbols remain.
Expr evaluate(const Expr& expr, const Expr& symbol, std::int64_t size);

}  // namespace onnxlint
