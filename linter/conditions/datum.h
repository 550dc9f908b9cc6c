#pragma once
// The one kind of value that conditions work on. Their logic has three values, because unknown is not evidence.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>
#include "linter/text/mapped.h"

namespace onnxlint {
class Expr;
struct Node;
struct Value;
}  // namespace onnxlint

namespace onnxlint::conditions {

using Truth = std::optional<bool>;

/// A truth is the number 0 or 1.
struct Datum {
  /// `opaque` is there, but cannot be compared: a subgraph, or a large tensor. `dynamic` is a size that varies.
  enum class Kind : std::uint8_t { unknown, absent, opaque, number, text, dynamic, list, node, value, model };

  Kind kind = Kind::unknown;
  bool is_single = false;  ///< A 32-bit float, to which `1e-5` must be rounded before it can be equal.
  const Node* node = nullptr;
  const Value* value = nullptr;
  std::string text;  ///< Or the expression of a dynamic size.
  std::vector<Datum> items;
  long double number = 0;  ///< Wide enough for any 64-bit integer.

  static Datum absent() { return {.kind = Kind::absent}; }

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_missing() const { return kind <= Kind::opaque; }
  /// Anything else counts as a list of one.
  [[nodiscard]] std::span<const Datum> as_list() const { return is(Kind::list) ? items : std::span(this, 1); }
};

template <class Number>
  requires std::is_arithmetic_v<Number>
Datum datum_of(Number number) {
  constexpr bool is_single = std::is_same_v<Number, float>;
  return {.kind = Datum::Kind::number, .is_single = is_single, .number = static_cast<long double>(number)};
}
inline Datum datum_of(std::string_view text) { return {.kind = Datum::Kind::text, .text = std::string(text)}; }
inline Datum datum_of(const Node* node) {
  return {.kind = node ? Datum::Kind::node : Datum::Kind::absent, .node = node};
}
inline Datum datum_of(const Value* value) {
  return {.kind = value ? Datum::Kind::value : Datum::Kind::absent, .value = value};
}
Datum datum_of(const Expr& size);

/// Unknown if it is empty.
template <class Item>
Datum datum_of(const std::optional<Item>& item) {
  return item ? datum_of(*item) : Datum{};
}

template <class Items, class Convert>
Datum list_of(const Items& items, const Convert& convert) {
  return {.kind = Datum::Kind::list, .items = mapped(items, convert)};
}

template <class Items>
Datum list_of(const Items& items) {
  return list_of(items, [](const auto& item) { return datum_of(item); });
}

/// `3`, `nearest`, `[batch,3]`, or a phrase for a node or value; `?` if it is missing.
std::string in_words(const Datum& datum);

inline Truth negated(Truth truth) { return truth ? Truth(!*truth) : std::nullopt; }

/// `decisive` as soon as an item is so: true for "some", and false for "every".
template <class Items, class Test>
Truth decide(bool decisive, const Items& items, const Test& test) {
  Truth result = !decisive;
  for (const auto& item : items) {
    const Truth truth = test(item);
    if (truth == decisive) return decisive;
    if (!truth) result.reset();
  }
  return result;
}

}  // namespace onnxlint::conditions
