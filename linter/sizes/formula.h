#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/shapes/symbolic/expr.h"

namespace onnxlint {

/// A size in terms of the dynamic axes of a model's inputs, which are numbered. Unlike an `Expr` it is plain data with
/// no names in it, so it can be held against another model's, or a contract's.
struct Formula {
  enum class Operation : std::uint8_t { number, axis, add, subtract, multiply, divide, min, max };
  struct Step {
    Operation operation = Operation::number;
    std::int64_t value = 0;  ///< The number, or that of the axis.

    auto operator<=>(const Step&) const = default;
  };

  std::vector<Step> steps;  ///< In postfix order; none if the size is unknown.

  static Formula of_number(std::int64_t number) { return {{{Operation::number, number}}}; }
  static Formula of_axis(std::size_t axis) { return {{{Operation::axis, static_cast<std::int64_t>(axis)}}}; }
  /// Unknown if either side is.
  static Formula of(Operation operation, Formula left, const Formula& right);

  [[nodiscard]] bool is_known() const { return !steps.empty(); }
  /// The axis, if it is just that.
  [[nodiscard]] std::optional<std::size_t> lone_axis() const;
  /// The axes in it, each once, in order.
  [[nodiscard]] std::vector<std::size_t> axes() const;
  /// With each axis replaced by the formula at its number.
  [[nodiscard]] Formula in_terms_of(std::span<const Formula> axes) const;
  /// Absent if it is unknown, overflows or divides by 0.
  [[nodiscard]] std::optional<std::int64_t> at(std::span<const std::int64_t> sizes) const;

  auto operator<=>(const Formula&) const = default;
};

/// What the names in a shape stand for.
class SizeNames {
 public:
  /// A name keeps the first meaning that it is given.
  void add(std::string_view name, const Formula& size);

  /// Reads a name, or arithmetic on names as `Expr` prints it: `+`, `-`, `*`, `//`, `min`, `max` and parentheses.
  /// Text that is no such arithmetic, such as `num-boxes`, may still be a name. Unknown if it is neither.
  [[nodiscard]] Formula read(std::string_view text) const;
  /// Unknown unless it is made of symbols that have a meaning here.
  [[nodiscard]] Formula formula_of(const Expr& size) const;

 private:
  [[nodiscard]] Formula find(std::string_view name) const;
  [[nodiscard]] Formula read_arithmetic(std::string_view text) const;

  std::map<std::string, Formula, std::less<>> sizes_;
};

}  // namespace onnxlint
