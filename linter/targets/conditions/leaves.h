#pragma once

// What a condition can see of a model.

#include <optional>
#include <string>
#include <vector>

#include "linter/structure/analyses.h"
#include "linter/targets/conditions/condition.h"

namespace onnxlint::targets {

/// A single value or a list. A truth is the number 0 or 1.
struct Datum {
  enum class Kind : std::uint8_t { unknown, absent, number, text, list };

  Kind kind = Kind::unknown;
  double number = 0;
  std::string text;
  std::vector<Datum> items;

  static Datum absent() { return {.kind = Kind::absent}; }
  template <class Number>
  static Datum of(Number value) {
    return {.kind = Kind::number, .number = static_cast<double>(value)};
  }
  template <class Number>
  static Datum of(std::optional<Number> value) {
    return value ? of(*value) : Datum{};
  }
  static Datum of_text(std::string_view value) { return {.kind = Kind::text, .text = std::string(value)}; }
  template <class Items, class Convert>
  static Datum list(const Items& source, const Convert& convert) {
    Datum all{.kind = Kind::list};
    all.items.reserve(source.size());
    for (const auto& item : source) all.items.push_back(convert(item));
    return all;
  }

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
};

/// The value of a term that reads the node, or the model if there is no node.
Datum read_leaf(const Term& term, const Node* node, Analyses& analyses);
/// The same in words; nothing for a term that tells a reader nothing.
std::vector<std::string> describe_leaf(const Term& term, const Node* node, Analyses& analyses);

/// Whether a converter that knows the fixed sizes of the inputs can compute the value beforehand.
std::optional<bool> is_foldable(const Value& value, Analyses& analyses);

}  // namespace onnxlint::targets
