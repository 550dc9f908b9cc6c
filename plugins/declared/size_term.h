#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "linter/shapes/symbolic/expr.h"

namespace onnxlint {
class Scanner;
}

namespace onnxlint::plugins {

/// A size as a shape rule states it.
struct SizeTerm {
  enum class Kind : std::uint8_t {
    unknown,
    number,
    name,
    item,
    add,
    subtract,
    multiply,
    floor_div,
    ceil_div,
    min,
    max
  };

  Kind kind = Kind::unknown;
  std::int64_t number = 0;  ///< Or the position of an item.
  std::string name;         ///< Of a size, or of the list that has the item.
  std::vector<SizeTerm> operands;

  /// `look_up` gets the names and the items.
  [[nodiscard]] Expr evaluate(const std::function<Expr(const SizeTerm&)>& look_up) const;
};

/// Reads `?`, integers, names, `name[0]`, `+`, `-`, `*`, `//`, `min`, `max` and `ceil_div`. Throws `SyntaxError`.
SizeTerm parse_size_term(Scanner& in);
/// The whole text. Throws `UserError`.
SizeTerm parse_size_term(std::string_view text);

}  // namespace onnxlint::plugins
