#pragma once
// The tree of a condition, whichever syntax it was written in. A term is evaluated on a subject, called "it".

#include <concepts>
#include <functional>
#include <utility>

#include "linter/conditions/datum.h"

namespace onnxlint {
class Analyses;
}

namespace onnxlint::conditions {

/// Something to be read off a subject. One of a node or value is absent for any other subject that is not unknown.
class Fact {
 public:
  Fact() = default;
  // NOLINTBEGIN(*-explicit-constructor)
  Fact(std::invocable<const Datum&, Analyses&> auto read) : read_(std::move(read)) {}
  Fact(std::invocable<const Node&, Analyses&> auto read) : read_(of_part<&Datum::node>(std::move(read))) {}
  Fact(std::invocable<const Value&, Analyses&> auto read) : read_(of_part<&Datum::value>(std::move(read))) {}
  // NOLINTEND(*-explicit-constructor)

  [[nodiscard]] Datum of(const Datum& subject, Analyses& analyses) const { return read_(subject, analyses); }

 private:
  template <auto Part>
  static auto of_part(auto read) {
    return [read = std::move(read)](const Datum& subject, Analyses& analyses) {
      if (subject.*Part) return read(*(subject.*Part), analyses);
      return subject.is(Datum::Kind::unknown) ? Datum{} : Datum::absent();
    };
  }

  std::function<Datum(const Datum&, Analyses&)> read_;
};

enum class Operation : std::uint8_t {
  // Logic.
  both,
  either,
  negation,
  known,       ///< The operand; unknown if it is missing.
  some,        ///< The operand holds for one of its items.
  every,       ///< The operand holds for all of them.
  each,        ///< Its items, which must be at least one, all stand in `relation` to `literal`.
  pattern,     ///< A list meets the operands position by position; anything else meets one of them.
  capture,     ///< True; keeps it under the number `literal`.
  remembered,  ///< The operand, judged once for a node or value, so that nested conditions are not quadratic.
  // Values.
  literal,
  fact,  ///< What `fact` reads off it, or else the operand with that as its subject.
  map,   ///< The operand on each of its items.
  list,
  first,  ///< The first operand that is not absent.
  // On the values of whole operands.
  item,  ///< With two indices, a slice.
  among,
  not_among,
  all,
  length,
  least,
  greatest,
  // On those item by item.
  floor,
  axis,  ///< The first operand, counted from the front; the second is the rank.
  plus,  ///< Of one operand, the sum of its items.
  minus,
  times,  ///< Of one operand, the product of its items.
  divided,
  remainder,
  // Likewise: the relations.
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  multiple_of,
  matches,  ///< A `NameGlob`.
};

struct Term {
  /// Words what a fact has read off a subject, as evidence; empty if that tells a reader nothing.
  using Note = std::function<std::string(const Datum& subject, const Datum& read, Analyses&)>;

  Operation operation = Operation::literal;
  Operation relation = Operation::equal;
  std::vector<Term> operands;
  Fact fact;
  Note note;
  std::string_view name;  ///< What the syntax calls it, where a front end needs to know.
  Datum literal;
};

template <std::same_as<Term>... Terms>
Term term_of(Operation operation, Terms... operands) {
  Term term{.operation = operation};
  (term.operands.push_back(std::move(operands)), ...);
  return term;
}

/// The fact itself, or the term `then` with the fact as its subject.
template <std::same_as<Term>... Terms>
Term about(Fact fact, Terms... then) {
  Term term = term_of(Operation::fact, std::move(then)...);
  term.fact = std::move(fact);
  return term;
}

}  // namespace onnxlint::conditions
