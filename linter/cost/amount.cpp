#include "linter/cost/amount.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <tuple>

#include "linter/shapes/symbolic/symbols.h"
#include "linter/text/characters.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

// Real formulas have a term or two for each resolution. Without a limit, summing would take quadratic time.
constexpr std::size_t most_terms = 128;

Expr expr_of_atom(Symbols& owner, std::uint32_t number) {
  return owner.intern({{.degree = 1, .factors = {number}, .coefficient = 1}}, 0);
}

double estimate_of_atom(const Atom& atom) {
  if (atom.kind == Atom::Kind::symbol) return ranking_size;
  const double left = Amount(atom.left).estimate();
  const double right = Amount(atom.right).estimate();
  if (atom.kind == Atom::Kind::floor_div) return right == 0 ? 0 : std::floor(left / right);
  return atom.kind == Atom::Kind::min ? std::min(left, right) : std::max(left, right);
}

}  // namespace

Amount::Amount(const Expr& size) : constant_(size.number().value_or(0)), is_known_(size.is_explicit()) {
  if (!is_known_ || size.number()) return;
  const Polynomial polynomial(size);
  const auto widened = [](const Term& term) {
    Monomial wide{.degree = term.degree, .coefficient = term.coefficient};
    std::ranges::reverse_copy(std::span(term.factors).first(term.degree), wide.atoms.begin());
    return wide;
  };
  *this = sum_of(mapped(polynomial.terms, widened), polynomial.owner);
}

Amount Amount::sum_of(std::vector<Monomial> terms, Symbols* owner) {
  std::ranges::sort(terms, {}, [](const Monomial& term) { return std::tie(term.degree, term.atoms); });
  Amount sum;
  sum.owner_ = owner;
  for (const Monomial& term : terms) {
    const bool is_new = term.degree > 0 && (sum.terms_.empty() || sum.terms_.back().degree != term.degree ||
                                            sum.terms_.back().atoms != term.atoms);
    if (is_new) sum.terms_.push_back({term.degree, term.atoms});
    Wide& total = term.degree == 0 ? sum.constant_ : sum.terms_.back().coefficient;
    if (__builtin_add_overflow(total, term.coefficient, &total)) return unknown();
  }
  std::erase_if(sum.terms_, [](const Monomial& term) { return term.coefficient == 0; });
  return sum.terms_.size() > most_terms ? unknown() : sum;
}

std::vector<Amount::Monomial> Amount::all_terms() const {
  std::vector<Monomial> terms = terms_;
  if (constant_ != 0) terms.push_back({.coefficient = constant_});
  return terms;
}

Amount operator+(const Amount& a, const Amount& b) {
  if (!a.is_known_ || !b.is_known_) return Amount::unknown();
  if (a.is_number() || b.is_number()) {
    Amount sum = a.is_number() ? b : a;
    return __builtin_add_overflow(a.constant_, b.constant_, &sum.constant_) ? Amount::unknown() : sum;
  }
  std::vector<Amount::Monomial> terms = a.all_terms();
  std::ranges::copy(b.all_terms(), std::back_inserter(terms));
  return Amount::sum_of(std::move(terms), a.owner_);
}

Amount operator*(const Amount& a, const Amount& b) {
  if (a.is_zero() || b.is_zero()) return {};
  if (!a.is_known_ || !b.is_known_) return Amount::unknown();
  if (Amount product; a.is_number() && b.is_number()) {
    return __builtin_mul_overflow(a.constant_, b.constant_, &product.constant_) ? Amount::unknown() : product;
  }
  std::vector<Amount::Monomial> terms;
  const std::vector<Amount::Monomial> right = b.all_terms();
  for (const Amount::Monomial& x : a.all_terms()) {
    for (const Amount::Monomial& y : right) {
      Amount::Monomial& term = terms.emplace_back(Amount::Monomial{.degree = x.degree + y.degree});
      if (term.degree > term.atoms.size() || __builtin_mul_overflow(x.coefficient, y.coefficient, &term.coefficient))
        return Amount::unknown();
      std::ranges::merge(x.factors(), y.factors(), term.atoms.begin());
    }
  }
  return Amount::sum_of(std::move(terms), a.is_number() ? b.owner_ : a.owner_);
}

double Amount::estimate_of(const Monomial& term) const {
  auto value = static_cast<double>(term.coefficient);
  for (const std::uint32_t atom : term.factors()) value *= estimate_of_atom(owner_->atom(atom));
  return value;
}

double Amount::estimate() const {
  auto total = static_cast<double>(constant_);
  for (const Monomial& term : terms_) total += estimate_of(term);
  return total;
}

// Coefficients aside: each factor of `small` has one of its own in `large` that is no less, and the others are not 0.
bool Amount::outgrows(const Monomial& large, const Monomial& small) const {
  const auto least = [&](std::uint32_t atom) { return owner_->atom(atom).traits.bounds_if(Sizes::positive).low; };
  std::vector<std::uint32_t> spare;
  std::vector<std::uint32_t> unmatched;
  std::ranges::set_difference(large.factors(), small.factors(), std::back_inserter(spare));
  std::ranges::set_difference(small.factors(), large.factors(), std::back_inserter(unmatched));
  for (const std::uint32_t atom : unmatched) {
    const auto match = std::ranges::find_if(spare, [&](std::uint32_t other) {
      return is_at_most(expr_of_atom(*owner_, atom), expr_of_atom(*owner_, other));
    });
    if (match == spare.end()) return false;
    spare.erase(match);
  }
  return std::ranges::all_of(spare, [&](std::uint32_t atom) { return least(atom) >= 1; }) &&
         std::ranges::all_of(small.factors(), [&](std::uint32_t atom) { return least(atom) >= 0; });
}

// Each term that falls short is paid for by terms that are ahead and grow at least as fast.
bool Amount::covers(const Amount& other) const {
  const Amount lead = *this - other;
  if (lead.terms_.empty()) return lead.is_known_ && lead.constant_ >= 0;
  std::vector<Monomial> terms = lead.all_terms();
  for (Monomial& debt : terms) {
    for (Monomial& credit : terms) {
      if (debt.coefficient >= 0 || credit.coefficient <= 0 || !lead.outgrows(credit, debt)) continue;
      const Wide rest = credit.coefficient + debt.coefficient;
      credit.coefficient = rest > 0 ? rest : 0;
      debt.coefficient = rest > 0 ? 0 : rest;
    }
    if (debt.coefficient < 0) return false;
  }
  return true;
}

std::vector<std::string> Amount::dimensions() const {
  std::set<std::uint32_t> numbers;
  for (const Monomial& term : terms_) {
    for (const std::uint32_t atom : term.factors()) {
      for (const Expr& symbol : symbols_in(expr_of_atom(*owner_, atom)))
        numbers.insert(Polynomial(symbol).terms.front().factors[0]);
    }
  }
  return mapped(numbers, [&](std::uint32_t number) { return owner_->atom(number).name; });
}

// Without its sign.
std::string Amount::text_of(const Monomial& term) const {
  std::vector<std::string> factors{fmt::format("{}", term.coefficient).substr(term.coefficient < 0 ? 1 : 0)};
  if (term.degree > 0 && factors.front() == "1") factors.clear();
  for (const std::uint32_t atom : term.factors()) {
    const std::string text = in_words(expr_of_atom(*owner_, atom));
    const Atom::Kind kind = owner_->atom(atom).kind;
    const bool is_closed = kind == Atom::Kind::min || kind == Atom::Kind::max;
    factors.push_back(is_closed || std::ranges::all_of(text, fits_identifier) ? text : "(" + text + ")");
  }
  return separated(factors, "*");
}

std::string Amount::text(std::size_t width) const {
  if (terms_.empty()) return is_known_ ? fmt::format("{}", constant_) : "?";
  std::vector<Monomial> terms = all_terms();
  std::ranges::stable_sort(terms, std::greater(), [&](const Monomial& term) { return std::abs(estimate_of(term)); });
  std::string text;
  for (const Monomial& term : terms) {
    if (text.size() > width) return text + " + ...";
    if (!text.empty()) text += term.coefficient < 0 ? " - " : " + ";
    if (text.empty() && term.coefficient < 0) text += '-';
    text += text_of(term);
  }
  return text;
}

Amount volume(Dims dims) {
  Amount product = 1;
  for (const Expr& size : dims) product = product * size;
  return product;
}

Amount elements_of(const Facts& facts) { return facts.rank() ? volume(*facts.shape) : Amount::unknown(); }

}  // namespace onnxlint
