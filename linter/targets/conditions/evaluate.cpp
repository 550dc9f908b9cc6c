#include <algorithm>
#include <cmath>

#include "linter/shapes/inference.h"
#include "linter/targets/conditions/leaves.h"

namespace onnxlint::targets {
namespace {

using Kind = Datum::Kind;
using Truth = std::optional<bool>;

constexpr std::size_t most_notes = 4;

// A single value is a list of one.
std::span<const Datum> items_of(const Datum& datum) {
  return datum.is(Kind::list) ? std::span(datum.items) : std::span(&datum, 1);
}

Truth negated(Truth truth) { return truth ? Truth(!*truth) : std::nullopt; }

template <class Test>
Truth any_of(std::span<const Datum> items, const Test& test) {
  Truth result = false;
  for (const Datum& item : items) {
    const Truth truth = test(item);
    if (truth == true) return true;
    if (!truth) result.reset();
  }
  return result;
}

Truth truth_of(const Datum& datum) {
  if (datum.is(Kind::unknown)) return std::nullopt;
  if (datum.is(Kind::list)) return any_of(datum.items, truth_of);
  return datum.number != 0 || !datum.text.empty();
}

Truth all_true(const Datum& datum) {
  if (!datum.is(Kind::list)) return truth_of(datum);
  return negated(any_of(datum.items, [](const Datum& item) { return negated(all_true(item)); }));
}

Truth are_equal(const Datum& a, const Datum& b) {
  if (a.is(Kind::unknown) || b.is(Kind::unknown)) return std::nullopt;
  if (a.kind != b.kind || a.items.size() != b.items.size()) return false;
  if (!a.is(Kind::list)) return a.number == b.number && a.text == b.text;
  std::size_t index = 0;
  return negated(any_of(a.items, [&](const Datum& item) { return negated(are_equal(item, b.items[index++])); }));
}

Datum calculate(Operation operation, double a, double b) {
  switch (operation) {
    case Operation::less:
      return Datum::of(a < b);
    case Operation::at_most:
      return Datum::of(a <= b);
    case Operation::greater:
      return Datum::of(a > b);
    case Operation::at_least:
      return Datum::of(a >= b);
    case Operation::plus:
    case Operation::sum:
      return Datum::of(a + b);
    case Operation::minus:
      return Datum::of(a - b);
    case Operation::times:
    case Operation::product:
      return Datum::of(a * b);
    case Operation::divided:
      return b == 0 ? Datum{} : Datum::of(a / b);
    case Operation::remainder:
      return b == 0 ? Datum{} : Datum::of(a - (b * std::floor(a / b)));
    case Operation::least:
      return Datum::of(std::min(a, b));
    case Operation::greatest:
      return Datum::of(std::max(a, b));
    default:
      return {};
  }
}

Datum combine(Operation operation, const Datum& a, const Datum& b) {
  const bool is_comparison = operation >= Operation::equal && operation <= Operation::at_least;
  if (a.is(Kind::absent) || b.is(Kind::absent)) return is_comparison ? Datum::of(false) : Datum::absent();
  if (a.is(Kind::unknown) || b.is(Kind::unknown)) return {};
  if ((operation == Operation::equal || operation == Operation::unequal) && a.is(Kind::list) == b.is(Kind::list)) {
    return Datum::of(operation == Operation::equal ? are_equal(a, b) : negated(are_equal(a, b)));
  }
  if (!a.is(Kind::list) && !b.is(Kind::list)) {
    return a.is(Kind::number) && b.is(Kind::number) ? calculate(operation, a.number, b.number) : Datum{};
  }
  const std::span<const Datum> left = items_of(a);
  const std::span<const Datum> right = items_of(b);
  Datum all{.kind = Kind::list};
  if (left.empty() || right.empty()) return all;
  for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
    all.items.push_back(combine(operation, left[i % left.size()], right[i % right.size()]));
  }
  return all;
}

Datum among(const Datum& sought, const Datum& choices, bool is_negated) {
  if (sought.is(Kind::absent) || choices.is(Kind::absent)) return Datum::of(false);
  if (sought.is(Kind::text) && choices.is(Kind::text)) {
    return Datum::of((choices.text.find(sought.text) != std::string::npos) != is_negated);
  }
  const bool has_lists = !choices.items.empty() && choices.items.front().is(Kind::list);
  if (sought.is(Kind::list) && !has_lists) {
    return Datum::list(sought.items, [&](const Datum& item) { return among(item, choices, is_negated); });
  }
  const Truth found = any_of(items_of(choices), [&](const Datum& choice) { return are_equal(sought, choice); });
  return Datum::of(is_negated ? negated(found) : found);
}

Datum fold(Operation operation, const Datum& datum) {
  const std::span<const Datum> items = items_of(datum);
  if (items.empty() && operation == Operation::sum) return Datum::of(0);
  if (items.empty()) return operation == Operation::product ? Datum::of(1) : Datum::absent();
  Datum result = items.front();
  for (const Datum& item : items.subspan(1)) result = combine(operation, result, item);
  return result;
}

template <class Change>
Datum map_numbers(const Datum& datum, const Change& change) {
  if (datum.is(Kind::list))
    return Datum::list(datum.items, [&](const Datum& item) { return map_numbers(item, change); });
  return datum.is(Kind::number) ? change(datum.number) : datum;
}

// `end` is null for one item.
Datum subscript(const Datum& list, const Datum& start, const Datum* end) {
  if (list.is(Kind::absent) || start.is(Kind::absent)) return Datum::absent();
  const auto is_index = [](const Datum& index) { return index.is(Kind::number) && !std::isnan(index.number); };
  if (!list.is(Kind::list) || !is_index(start) || (end && !is_index(*end))) return {};
  const auto size = static_cast<double>(list.items.size());
  const auto from_front = [&](const Datum& index) { return index.number < 0 ? index.number + size : index.number; };
  const double first = from_front(start);
  if (!end) return first >= 0 && first < size ? list.items[static_cast<std::size_t>(first)] : Datum::absent();
  const auto at = [&](double index) { return list.items.begin() + static_cast<long>(std::clamp(index, 0.0, size)); };
  return {.kind = Kind::list, .items = {at(first), at(std::max(first, from_front(*end)))}};
}

class Evaluator {
 public:
  Evaluator(const Node* node, Analyses& analyses, std::vector<std::string>* notes = nullptr)
      : node_(node), analyses_(analyses), notes_(notes) {}

  Datum value_of(const Term& term) {
    const auto operand = [&](std::size_t index) { return value_of(term.operands[index]); };
    switch (term.operation) {
      case Operation::number:
        return Datum::of(term.number);
      case Operation::text:
        return Datum::of_text(term.text);
      case Operation::list:
        return Datum::list(term.operands, [&](const Term& item) { return value_of(item); });
      case Operation::both:
        return Datum::of(connect(term, false));
      case Operation::either:
        return Datum::of(connect(term, true));
      case Operation::first:
        return first(term);
      default:
        break;
    }
    if (term.operands.empty()) return leaf(term);
    const Datum a = operand(0);
    if (term.operands.size() == 1) return apply(term.operation, a);
    const Datum b = operand(1);
    if (term.operation == Operation::among) return among(a, b, term.number != 0);
    if (term.operation == Operation::item) return subscript(a, b, nullptr);
    if (term.operation != Operation::slice) return combine(term.operation, a, b);
    const Datum end = operand(2);
    return subscript(a, b, &end);
  }

 private:
  Datum leaf(const Term& term) {
    if (notes_) {
      for (std::string& note : describe_leaf(term, node_, analyses_)) {
        if (std::ranges::find(*notes_, note) == notes_->end()) notes_->push_back(std::move(note));
        if (notes_->size() > most_notes) break;
      }
    }
    return read_leaf(term, node_, analyses_);
  }

  // `and` or `or`, by the truth that decides it.
  Truth connect(const Term& term, bool decisive) {
    const std::size_t noted = notes_ ? notes_->size() : 0;
    const Truth left = truth_of(value_of(term.operands[0]));
    if (left == decisive) return decisive;
    if (notes_ && decisive) notes_->resize(noted);  // An alternative that does not hold is no evidence.
    const Truth right = truth_of(value_of(term.operands[1]));
    return right == decisive || left ? right : std::nullopt;
  }

  Datum first(const Term& term) {
    for (const Term& operand : term.operands) {
      if (Datum datum = value_of(operand); !datum.is(Kind::absent)) return datum;
    }
    return Datum::absent();
  }

  Datum apply(Operation operation, const Datum& a) {
    switch (operation) {
      case Operation::negation:
        return Datum::of(negated(truth_of(a)));
      case Operation::any:
        return Datum::of(truth_of(a));
      case Operation::all:
        return Datum::of(all_true(a));
      case Operation::length:
        return a.is(Kind::unknown) || a.is(Kind::absent) ? a : Datum::of(items_of(a).size());
      case Operation::floor:
        return map_numbers(a, [](double number) { return Datum::of(std::floor(number)); });
      case Operation::axis:
        return map_numbers(a, [&](double axis) { return from_front(axis); });
      default:
        return fold(operation, a);
    }
  }

  Datum from_front(double axis) {
    if (axis >= 0) return Datum::of(axis);
    const auto rank = node_ ? analyses_.get<Inference>().of(node_->input(0)).rank() : std::nullopt;
    return rank ? Datum::of(axis + static_cast<double>(*rank)) : Datum{};
  }

  const Node* node_;
  Analyses& analyses_;
  std::vector<std::string>* notes_;
};

bool mentions_shapes(const Term& term) {
  if (term.operation == Operation::rounds_up || term.operation == Operation::axis) return true;
  if (term.operation != Operation::property) return std::ranges::any_of(term.operands, mentions_shapes);
  return term.property == Property::rank || term.property == Property::shape || term.property == Property::size ||
         term.property == Property::dynamic;
}

}  // namespace

bool Condition::reads_shapes() const { return mentions_shapes(root_); }

std::optional<bool> Condition::holds(const Node* node, Analyses& analyses) const {
  return truth_of(Evaluator(node, analyses).value_of(root_));
}

std::vector<std::string> Condition::evidence(const Node* node, Analyses& analyses) const {
  std::vector<std::string> notes;
  Evaluator(node, analyses, &notes).value_of(root_);
  notes.resize(std::min(notes.size(), most_notes));
  return notes;
}

}  // namespace onnxlint::targets
