#include "linter/conditions/operations.h"

#include <algorithm>
#include <cmath>

#include "linter/text/glob.h"

namespace onnxlint::conditions {
namespace {

using Kind = Datum::Kind;

Truth all_true(const Datum& datum) {
  return datum.is(Kind::list) ? decide(false, datum.items, all_true) : truth_of(datum);
}

Datum arithmetic(Operation operation, double a, double b) {
  using enum Operation;
  if (operation == plus) return datum_of(a + b);
  if (operation == minus) return datum_of(a - b);
  if (operation == times) return datum_of(a * b);
  if (operation == least) return datum_of(std::min(a, b));
  if (operation == greatest) return datum_of(std::max(a, b));
  if (b == 0) return {};
  return datum_of(operation == divided ? a / b : a - (b * std::floor(a / b)));
}

// Item by item, with the shorter list repeating.
Datum combine(Operation operation, const Datum& a, const Datum& b) {
  const bool is_relation = operation >= Operation::equal;
  if (a.is(Kind::absent) || b.is(Kind::absent)) return is_relation ? datum_of(false) : Datum::absent();
  if (a.is(Kind::unknown) || b.is(Kind::unknown)) return {};
  const bool is_equality = operation == Operation::equal || operation == Operation::unequal;
  if (a.is(Kind::list) == b.is(Kind::list) && (is_equality || !a.is(Kind::list))) {
    if (is_relation) return datum_of(compare(operation, a, b));
    if (!a.is(Kind::number) || !b.is(Kind::number)) return {};
    return arithmetic(operation, static_cast<double>(a.number), static_cast<double>(b.number));
  }
  const std::span<const Datum> left = a.as_list();
  const std::span<const Datum> right = b.as_list();
  Datum all{.kind = Kind::list};
  if (left.empty() || right.empty()) return all;
  for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
    all.items.push_back(combine(operation, left[i % left.size()], right[i % right.size()]));
  }
  return all;
}

Datum look_among(const Datum& sought, const Datum& choices, bool is_negated) {
  if (sought.is(Kind::absent) || choices.is(Kind::absent)) return datum_of(false);
  if (sought.is(Kind::text) && choices.is(Kind::text)) {
    return datum_of((choices.text.find(sought.text) != std::string::npos) != is_negated);
  }
  const bool has_lists = !choices.items.empty() && choices.items.front().is(Kind::list);
  if (sought.is(Kind::list) && !has_lists) {
    return list_of(sought.items, [&](const Datum& item) { return look_among(item, choices, is_negated); });
  }
  const Truth found =
      decide(true, choices.as_list(), [&](const Datum& choice) { return compare(Operation::equal, sought, choice); });
  return datum_of(is_negated ? negated(found) : found);
}

Datum fold(Operation operation, std::span<const Datum> items) {
  if (items.empty() && operation == Operation::plus) return datum_of(0);
  if (items.empty()) return operation == Operation::times ? datum_of(1) : Datum::absent();
  Datum result = items.front();
  for (const Datum& item : items.subspan(1)) result = combine(operation, result, item);
  return result;
}

template <class Change>
Datum map_numbers(const Datum& datum, const Change& change) {
  if (datum.is(Kind::list)) return list_of(datum.items, [&](const Datum& item) { return map_numbers(item, change); });
  return datum.is(Kind::number) ? change(datum.number) : datum;
}

// One index gives an item, and two a slice.
Datum subscript(const Datum& list, std::span<const Datum> indices) {
  if (list.is(Kind::absent) || indices.front().is(Kind::absent)) return Datum::absent();
  const auto is_index = [](const Datum& index) { return index.is(Kind::number) && !std::isnan(index.number); };
  if (!list.is(Kind::list) || !std::ranges::all_of(indices, is_index)) return {};
  const auto size = static_cast<long double>(list.items.size());
  const auto from_front = [&](const Datum& index) { return index.number < 0 ? index.number + size : index.number; };
  const auto at = [&](long double index) {
    return list.items.begin() + static_cast<long>(std::clamp(index, 0.0L, size));
  };
  const long double first = from_front(indices.front());
  if (indices.size() == 1) return first >= 0 && first < size ? *at(first) : Datum::absent();
  return {.kind = Kind::list, .items = {at(first), at(std::max(first, from_front(indices.back())))}};
}

}  // namespace

Truth truth_of(const Datum& datum) {
  if (datum.is(Kind::unknown)) return std::nullopt;
  return datum.is(Kind::list) ? decide(true, datum.items, truth_of) : datum.number != 0 || !datum.text.empty();
}

Truth compare(Operation relation, const Datum& a, const Datum& b) {
  using enum Operation;
  if (a.is(Kind::unknown) || b.is(Kind::unknown)) return std::nullopt;
  if (relation == unequal) return negated(compare(equal, a, b));
  if (relation == matches) return !a.is(Kind::number) && NameGlob::matches(b.text, a.text);
  if (!a.is(Kind::number) || !b.is(Kind::number)) {
    if (relation != equal) return std::nullopt;
    if (a.kind != b.kind || a.text != b.text || a.items.size() != b.items.size()) return false;
    auto other = b.items.begin();
    return decide(false, a.items, [&](const Datum& each_item) { return compare(equal, each_item, *other++); });
  }
  const long double bound = a.is_single ? static_cast<float>(b.number) : b.number;
  if (relation == less) return a.number < bound;
  if (relation == at_most) return a.number <= bound;
  if (relation == greater) return a.number > bound;
  if (relation == at_least) return a.number >= bound;
  return relation == equal ? a.number == bound : std::fmod(a.number, bound) == 0;
}

Datum calculate(Operation operation, std::span<const Datum> operands) {
  const Datum& a = operands.front();
  const Datum& b = operands.back();
  switch (operation) {
    case Operation::item:
      return subscript(a, operands.subspan(1));
    case Operation::among:
    case Operation::not_among:
      return look_among(a, b, operation == Operation::not_among);
    case Operation::all:
      return datum_of(all_true(a));
    case Operation::length:
      return a.is_missing() ? a : datum_of(a.as_list().size());
    case Operation::floor:
      return map_numbers(a, [](long double number) { return datum_of(std::floor(number)); });
    case Operation::axis:
      return map_numbers(a, [&](long double axis) {
        if (axis >= 0) return datum_of(axis);
        return b.is(Kind::number) ? datum_of(static_cast<double>(axis + b.number)) : Datum{};
      });
    default:
      return operands.size() == 1 ? fold(operation, a.as_list()) : combine(operation, a, b);
  }
}

}  // namespace onnxlint::conditions
