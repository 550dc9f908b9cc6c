#pragma once

#include <array>
#include <compare>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "linter/shapes/symbolic/expr.h"

namespace onnxlint {

class Symbols;

/// Bounds that may be infinite.
struct Interval {
  double low = 0;
  double high = 0;
};

/// What is known of an atom or a sum without looking inside it.
struct Traits {
  std::array<Interval, 2> bounds;  ///< By `Sizes`.
  bool is_explicit = true;
  std::size_t length = 1;  ///< How many atoms it has when written out.

  [[nodiscard]] Interval bounds_if(Sizes sizes) const { return bounds[static_cast<std::size_t>(sizes)]; }
};

/// What polynomials are made of.
struct Atom {
  enum class Kind : std::uint8_t { symbol, opaque, floor_div, min, max };

  Kind kind = Kind::symbol;
  std::string name;
  Expr left;
  Expr right;
  Traits traits;
};

Interval exactly(std::int64_t number);
Interval operator+(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
/// Of `floor_div`, `min` or `max`.
Interval compound_bounds(Atom::Kind kind, Interval a, Interval b);

struct Term {
  static constexpr std::size_t highest_degree = 6;

  std::size_t degree = 0;
  std::array<std::uint32_t, highest_degree> factors{};  ///< Atom numbers, largest first.
  std::int64_t coefficient = 0;

  /// Degree, then factors: an order that multiplication keeps, as long division needs.
  auto operator<=>(const Term&) const = default;
  [[nodiscard]] bool is_like(const Term& other) const { return degree == other.degree && factors == other.factors; }
};

/// The interned terms of an expression, without its constant.
struct Sum {
  std::vector<Term> terms;
  Symbols* owner = nullptr;
  mutable Traits traits;  ///< Not part of its identity: `Symbols::know_as_size` tightens the bounds.

  bool operator<(const Sum& other) const { return terms < other.terms; }
};

/// An expression taken apart for arithmetic. A constant is a term of degree 0.
struct Polynomial {
  std::vector<Term> terms;  ///< In rising order, none zero.
  Symbols* owner = nullptr;

  Polynomial() = default;
  /// `expr` must be known.
  explicit Polynomial(const Expr& expr);

  /// Sorts and merges the terms, and interns the result.
  [[nodiscard]] Expr expr() &&;
  [[nodiscard]] Expr expr_of(const Term& term) const;
  /// The atom, if the term is a multiple of just one.
  [[nodiscard]] const Atom* lone_atom(const Term& term) const;

  static Traits traits_of(const Expr& expr);
  static Symbols* owner_of(const Expr& a, const Expr& b);
};

/// Owns the symbols of one model, and every expression made of them.
class Symbols {
 public:
  Symbols() = default;
  Symbols(const Symbols&) = delete;
  Symbols& operator=(const Symbols&) = delete;

  /// A new symbol for a dimension of an input.
  Expr symbol(std::string name);
  /// A size of which nothing is known, except that it equals itself.
  Expr opaque();
  /// Records that `size` is not negative, as for `(height-7)//2+1` once a tensor has that size.
  void know_as_size(const Expr& size);

  /// `left // right`, `min(left, right)` or `max(left, right)`, as it stands.
  Expr compound(Atom::Kind kind, const Expr& left, const Expr& right);
  Expr intern(std::vector<Term> terms, std::int64_t constant);
  [[nodiscard]] const Atom& atom(std::uint32_t number) const { return atoms_[number]; }

  /// Whether an expression became unknown because it had too many symbols, or too high a degree.
  [[nodiscard]] bool was_outgrown() const { return was_outgrown_; }
  void note_outgrown() { was_outgrown_ = true; }

 private:
  Expr add_atom(Atom atom);

  std::deque<Atom> atoms_;
  std::set<Sum> sums_;
  std::map<std::tuple<Atom::Kind, const Sum*, std::int64_t, const Sum*, std::int64_t>, Expr> compounds_;
  bool was_outgrown_ = false;
};

}  // namespace onnxlint
