#pragma once
// What all tables of conditions have in common. All of it throws `UserError`.

#include "linter/conditions/facts.h"
#include "linter/text/toml_values.h"

namespace onnxlint::plugins::custom {

namespace facts = conditions::facts;
using conditions::about;
using conditions::Datum;
using conditions::datum_of;
using conditions::Fact;
using conditions::Operation;
using conditions::Term;
using toml_values::Entry;
using Names = std::vector<std::string_view>;
using ReadTerm = std::function<Term(const Entry&)>;
/// Gives nothing for a key that it does not know.
using ReadKey = std::function<std::optional<Term>(const Entry&)>;

/// Reads a table whose keys must all hold. `read_key` reads those but `any`, `all` and `not`, whose operands go to
/// `read_operand`.
Term read_table(const Entry& table, Names keys, const ReadKey& read_key, const ReadTerm& read_operand);

/// Reads `count`, `some` and `every`, which are about the items of their subject.
std::optional<Term> read_quantifier(const Entry& entry, const ReadTerm& read_item);

/// `test` or its negation, as the entry says.
Term read_flag(const Entry& entry, Term test);

/// What a datum is known to be made of, so that a condition that could never hold is refused.
enum class Holds : std::uint8_t { anything, numbers, text, domains };

/// Reads a number, a pattern, a list or a table of bounds.
Term read_datum_test(const Entry& entry, Holds holds);

/// Likewise for a subject that `stated` and `implied` read. Only `present` looks at the first.
Term read_datum_test(const Entry& entry, Holds holds, const Fact& stated, const Fact& implied);

/// Each item of the subject stands in the relation to `literal`.
inline Term each(Operation relation, Datum literal) {
  return {.operation = Operation::each, .relation = relation, .literal = std::move(literal)};
}

/// Unknown where the subject is missing.
inline Term if_known(Term test) { return term_of(Operation::known, std::move(test)); }

}  // namespace onnxlint::plugins::custom
