#include "plugins/toml/logic.h"

#include <algorithm>
#include <cmath>

#include "linter/model/wording.h"
#include "linter/text/plain_text.h"

namespace onnxlint::plugins::custom {
namespace {

bool is_text(Holds holds) { return holds == Holds::text || holds == Holds::domains; }

Term read_operands(const Entry& entry, Operation operation, bool may_be_empty, const ReadTerm& read_operand) {
  Term term{.operation = operation};
  for (const Entry& item : entry.list("a list of conditions")) term.operands.push_back(read_operand(item));
  if (term.operands.empty() && !may_be_empty) {
    toml_values::fail(entry.node->source(), quote(entry.name()) + " is an empty list");
  }
  return term;
}

Datum read_number(const Entry& entry) {
  if (const auto* const integer = entry.node->as_integer()) return datum_of(integer->get());
  if (const auto* const truth = entry.node->as_boolean()) return datum_of(truth->get());
  const auto* const real = entry.node->as_floating_point();
  if (!real || std::isnan(real->get())) entry.fail_expecting("a number");
  return datum_of(real->get());
}

std::optional<Term> read_numeric_key(const Entry& entry) {
  if (entry.name() == "min") return each(Operation::at_least, read_number(entry));
  if (entry.name() == "max") return each(Operation::at_most, read_number(entry));
  if (entry.name() == "multiple-of") {
    if (entry.count() == 0) entry.fail_expecting("a whole number from 1 up");
    return each(Operation::multiple_of, read_number(entry));
  }
  if (entry.name() != "dynamic") return std::nullopt;
  const Fact is_dynamic = [](const Datum& it, Analyses& /*analyses*/) { return datum_of(it.is(Datum::Kind::dynamic)); };
  return read_flag(entry, term_of(Operation::some, if_known(about(is_dynamic))));
}

Names datum_keys(Holds holds) {
  Names keys{"present", "count", "some", "every"};
  if (!is_text(holds)) keys.insert(keys.begin(), {"min", "max", "multiple-of", "dynamic"});
  return keys;
}

std::optional<Term> read_datum_key(const Entry& entry, Holds holds) {
  const ReadTerm read_inner = [&](const Entry& inner) { return read_datum_test(inner, holds); };
  if (entry.name() == "present") return read_flag(entry, about(facts::is_present));
  if (std::optional<Term> test = read_quantifier(entry, read_inner)) return if_known(std::move(*test));
  if (const auto position = number_in<std::int32_t>(entry.name())) {
    return if_known(about(facts::item(*position), read_inner(entry)));
  }
  return is_text(holds) ? std::nullopt : read_numeric_key(entry);
}

}  // namespace

Term read_table(const Entry& table, Names keys, const ReadKey& read_key, const ReadTerm& read_operand) {
  keys.insert(keys.end(), {"any", "all", "not"});
  Term all{.operation = Operation::both};
  for (const Entry& entry : table.table()) {
    const bool is_any = entry.name() == "any";
    if (entry.name() == "not") {
      all.operands.push_back(term_of(Operation::negation, read_operand(entry)));
    } else if (is_any || entry.name() == "all") {
      if (entry.node->is_table() && std::ranges::count(keys, "some") > 0) {
        toml_values::fail(entry.key->source(), fmt::format("`{}` joins a list of conditions; for items, write `{}`",
                                                           entry.name(), is_any ? "some" : "every"));
      }
      all.operands.push_back(read_operands(entry, is_any ? Operation::either : Operation::both, false, read_operand));
    } else if (std::optional<Term> test = read_key ? read_key(entry) : std::nullopt) {
      all.operands.push_back(std::move(*test));
    } else {
      entry.fail_unknown("key", keys);
    }
  }
  return all.operands.size() == 1 ? std::move(all.operands.front()) : std::move(all);
}

std::optional<Term> read_quantifier(const Entry& entry, const ReadTerm& read_item) {
  if (entry.name() == "count") return about(facts::item_count, read_datum_test(entry, Holds::numbers));
  if (entry.name() == "some") return term_of(Operation::some, read_item(entry));
  if (entry.name() == "every") return term_of(Operation::every, read_item(entry));
  return std::nullopt;
}

Term read_flag(const Entry& entry, Term test) {
  return entry.boolean() ? std::move(test) : term_of(Operation::negation, std::move(test));
}

Term read_datum_test(const Entry& entry, Holds holds) {
  const ReadTerm read_inner = [&](const Entry& inner) { return read_datum_test(inner, holds); };
  if (entry.node->is_array()) return if_known(read_operands(entry, Operation::pattern, !is_text(holds), read_inner));
  if (!entry.node->is_table()) {
    if (holds == Holds::domains) return each(Operation::matches, datum_of(domain_name(entry.string())));
    const bool is_pattern = holds == Holds::text || (holds == Holds::anything && entry.node->is_string());
    return is_pattern ? each(Operation::matches, datum_of(entry.string())) : each(Operation::equal, read_number(entry));
  }
  return read_table(
      entry, datum_keys(holds), [&](const Entry& inner) { return read_datum_key(inner, holds); }, read_inner);
}

Term read_datum_test(const Entry& entry, Holds holds, const Fact& stated, const Fact& implied) {
  if (!entry.node->is_table()) return about(implied, read_datum_test(entry, holds));
  const auto read_key = [&](const Entry& inner) {
    std::optional<Term> test = read_datum_key(inner, holds);
    return test ? about(inner.name() == "present" ? stated : implied, std::move(*test)) : test;
  };
  return read_table(entry, datum_keys(holds), read_key,
                    [&](const Entry& inner) { return read_datum_test(inner, holds, stated, implied); });
}

}  // namespace onnxlint::plugins::custom
