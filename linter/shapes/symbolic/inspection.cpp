// Looks inside an expression: to print it, list its symbols, or evaluate it.

#include <fmt/format.h>

#include <algorithm>

#include "linter/shapes/symbolic/symbols.h"
#include "linter/text/characters.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

std::string bracketed(const std::string& text) {
  return std::ranges::all_of(text, fits_identifier) ? text : "(" + text + ")";
}

std::string text_of(const Atom& atom) {
  if (atom.kind == Atom::Kind::symbol) return atom.name;
  if (atom.kind == Atom::Kind::floor_div) {
    return bracketed(in_words(atom.left)) + "//" + bracketed(in_words(atom.right));
  }
  const bool swapped = atom.left.number().has_value();
  return fmt::format("{}({},{})", atom.kind == Atom::Kind::min ? "min" : "max", swapped ? atom.right : atom.left,
                     swapped ? atom.left : atom.right);
}

// Without its sign.
std::string text_of(const Term& term, const Polynomial& whole) {
  std::string text = std::to_string(term.coefficient).substr(term.coefficient < 0 ? 1 : 0);
  if (term.degree > 0 && text == "1") text.clear();
  const bool is_bare = term.degree == 1 && term.coefficient == 1;
  for (std::size_t i = term.degree; i-- > 0;) {
    const Atom& atom = whole.owner->atom(term.factors[i]);
    // A symbol's name can be anything, such as `past + 1`.
    const bool needs_brackets = atom.kind == Atom::Kind::symbol ? !is_bare || whole.terms.size() > 1
                                                                : atom.kind == Atom::Kind::floor_div && !is_bare;
    text += (text.empty() ? "" : "*") + (needs_brackets ? bracketed(text_of(atom)) : text_of(atom));
  }
  return text;
}

void collect_symbols(const Expr& expr, std::set<std::uint32_t>& numbers) {
  if (!expr.is_symbolic()) return;
  const Polynomial polynomial(expr);
  for (const Term& term : polynomial.terms) {
    for (std::size_t i = 0; i < term.degree; ++i) {
      const Atom& atom = polynomial.owner->atom(term.factors[i]);
      if (atom.kind == Atom::Kind::symbol) numbers.insert(term.factors[i]);
      collect_symbols(atom.left, numbers);
      collect_symbols(atom.right, numbers);
    }
  }
}

Expr atom_expr(Symbols& owner, std::uint32_t number) {
  return owner.intern({{.degree = 1, .factors = {number}, .coefficient = 1}}, 0);
}

}  // namespace

std::string in_words(const Expr& expr) {
  if (!expr.is_explicit()) return "?";
  if (expr.number()) return std::to_string(*expr.number());
  const Polynomial polynomial(expr);
  std::vector<Term> terms = polynomial.terms;
  // What is added comes before what is taken away, and the constant after the symbols.
  std::ranges::stable_sort(terms, {},
                           [](const Term& term) { return std::pair(term.coefficient < 0, term.degree == 0); });
  std::string text;
  for (const Term& term : terms) {
    if (term.coefficient < 0 || !text.empty()) text += term.coefficient < 0 ? '-' : '+';
    text += text_of(term, polynomial);
  }
  return text;
}

std::vector<Expr> symbols_in(const Expr& expr) {
  std::set<std::uint32_t> numbers;
  collect_symbols(expr, numbers);
  return mapped(numbers, [&](std::uint32_t number) { return atom_expr(*Polynomial::owner_of(expr, expr), number); });
}

Expr evaluate(const Expr& expr, const Expr& symbol, std::int64_t size) {
  if (!expr.is_symbolic()) return expr;
  const Polynomial polynomial(expr);
  const auto value_of = [&](std::uint32_t number) {
    const Atom& atom = polynomial.owner->atom(number);
    if (!atom.left.is_known()) return atom_expr(*polynomial.owner, number).is(symbol) ? Expr(size) : Expr();
    const Expr left = evaluate(atom.left, symbol, size);
    const Expr right = evaluate(atom.right, symbol, size);
    if (atom.kind == Atom::Kind::floor_div) return floor_div(left, right);
    return atom.kind == Atom::Kind::min ? min(left, right) : max(left, right);
  };
  Expr total = 0;
  for (const Term& term : polynomial.terms) {
    Expr product = term.coefficient;
    for (std::size_t i = 0; i < term.degree; ++i) product = product * value_of(term.factors[i]);
    total = total + product;
  }
  return total;
}

}  // namespace onnxlint
