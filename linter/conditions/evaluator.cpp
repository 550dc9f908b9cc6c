#include "linter/conditions/evaluator.h"

#include <algorithm>

#include "linter/conditions/operations.h"

namespace onnxlint::conditions {
namespace {

Truth compare_each(const Term& term, const Datum& it) {
  if (!it.items.empty()) return decide(false, it.items, [&](const Datum& item) { return compare_each(term, item); });
  if (it.is_missing() || it.is(Datum::Kind::list)) return std::nullopt;
  const bool is_text_for_number = it.is(Datum::Kind::text) && term.literal.is(Datum::Kind::number);
  return is_text_for_number ? false : compare(term.relation, it, term.literal);
}

}  // namespace

Truth Evaluator::holds(const Term& term, const Datum& subject) {
  captures_.clear();
  return test(term, subject);
}

Datum Evaluator::captured(std::size_t number) const {
  const auto found = std::ranges::find(captures_, number, &Captures::value_type::first);
  return found == captures_.end() ? Datum::absent() : found->second;
}

std::vector<std::string> Evaluator::evidence(const Term& term, const Datum& subject) {
  most_notes_ = 4;
  holds(term, subject);
  most_notes_ = 0;
  return std::exchange(notes_, {});
}

Datum Evaluator::value_of(const Term& term, const Datum& it) {
  const auto operand = [&](const Term& each) { return value_of(each, it); };
  switch (term.operation) {
    case Operation::literal:
      return term.literal;
    case Operation::fact:
      return term.operands.empty() ? read(term, it) : value_of(term.operands.front(), read(term, it));
    case Operation::map:
      return list_of(it.items, [&](const Datum& item) { return value_of(term.operands.front(), item); });
    case Operation::list:
      return list_of(term.operands, operand);
    case Operation::first:
      for (const Term& each : term.operands) {
        if (Datum datum = operand(each); !datum.is(Datum::Kind::absent)) return datum;
      }
      return Datum::absent();
    default:
      if (term.operation < Operation::literal) return datum_of(test(term, it));
      return calculate(term.operation, list_of(term.operands, operand).items);
  }
}

// What an alternative that does not hold has captured or noted is no evidence.
template <class Items, class Test>
Truth Evaluator::test_alternatives(const Items& items, const Test& test_item) {
  const std::size_t captures = captures_.size();
  const std::size_t notes = notes_.size();
  return decide(true, items, [&](const auto& item) {
    captures_.resize(captures);
    notes_.resize(notes);
    return test_item(item);
  });
}

Truth Evaluator::test(const Term& term, const Datum& it) {
  const auto test_operand = [&](const Term& operand) { return test(operand, it); };
  const auto test_item = [&](const Datum& item) { return test(term.operands.front(), item); };
  switch (term.operation) {
    case Operation::both:
      return decide(false, term.operands, test_operand);
    case Operation::either:
      return test_alternatives(term.operands, test_operand);
    case Operation::negation: {
      const std::size_t captures = captures_.size();
      const Truth truth = test_item(it);
      captures_.resize(captures);
      return negated(truth);
    }
    case Operation::known:
      return it.is_missing() ? std::nullopt : test_item(it);
    case Operation::some:
      return test_alternatives(it.as_list(), test_item);
    case Operation::every:
      return decide(false, it.as_list(), test_item);
    case Operation::each:
      return compare_each(term, it);
    case Operation::pattern:
      return test_pattern(term, it);
    case Operation::capture:
      capture(static_cast<std::size_t>(term.literal.number), it);
      return true;
    case Operation::remembered:
      return test_once(term, it);
    case Operation::fact:
      return term.operands.empty() ? truth_of(read(term, it)) : test_item(read(term, it));
    default:
      return truth_of(value_of(term, it));
  }
}

Truth Evaluator::test_once(const Term& term, const Datum& it) {
  const auto [place, is_new] = remembered_.try_emplace({&term, it.node ? static_cast<const void*>(it.node) : it.value});
  auto& [truth, captures] = place->second;
  if (is_new) {
    captures_.swap(captures);
    truth = test(term.operands.front(), it);
    captures_.swap(captures);
  }
  for (const auto& [number, datum] : captures) capture(number, datum);
  return truth;
}

Truth Evaluator::test_pattern(const Term& term, const Datum& it) {
  const bool is_list = it.is(Datum::Kind::list);
  if (is_list && it.items.size() != term.operands.size()) return false;
  auto item = it.items.begin();
  return decide(!is_list, term.operands, [&](const Term& operand) { return test(operand, is_list ? *item++ : it); });
}

Datum Evaluator::read(const Term& term, const Datum& it) {
  Datum datum = term.fact.of(it, analyses_);
  if (notes_.size() < most_notes_ && term.note) {
    std::string note = term.note(it, datum, analyses_);
    if (!note.empty() && std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
  }
  return datum;
}

// The first under each number stands.
void Evaluator::capture(std::size_t number, const Datum& datum) {
  if (std::ranges::count(captures_, number, &Captures::value_type::first) == 0) captures_.emplace_back(number, datum);
}

}  // namespace onnxlint::conditions
