#pragma once

#include <cstdint>
#include <span>

#include "linter/model/graph.h"

namespace onnxlint::axes {

/// What is known of one element when a model is given a few tokens, one of which is marked. Marks are evidence, and
/// so are dropped wherever it is unclear whether they would get through.
struct Cell {
  enum class Kind : std::uint8_t {
    exact,
    /// An activation or a weight: `value` plus a moderate number that is not 0. A masked score is far below 0.
    near,
    doubtful,  ///< It may be anything, a mask included.
  };

  Kind kind = Kind::doubtful;
  bool is_marked = false;  ///< It stands in the marked token's place.
  float value = 0;
  const Node* leak = nullptr;  ///< Where the marked token got into another's place.

  static Cell exactly(double number) { return {.kind = Kind::exact, .value = static_cast<float>(number)}; }
  static Cell near(double number = 0);

  [[nodiscard]] bool is_exact() const { return kind == Kind::exact; }
  [[nodiscard]] bool is_doubtful() const { return kind == Kind::doubtful; }
  [[nodiscard]] bool is(float number) const { return is_exact() && value == number; }
  [[nodiscard]] Cell with_marks_of(const Cell& other) const {
    return {kind, is_marked || other.is_marked, value, leak ? leak : other.leak};
  }
  [[nodiscard]] Cell unmarked() const { return {.kind = kind, .value = value}; }
  bool operator==(const Cell&) const = default;
};

/// A score this far below another gets no weight from a softmax.
constexpr float hiding_gap = 25;

Cell sum_of(const Cell& a, const Cell& b);
Cell product_of(const Cell& a, const Cell& b);

/// What an operator that works element by element makes of these. A Cast's `element` is the type of its result.
class CellFunction {
 public:
  CellFunction(const Node& node, ElementType element);
  [[nodiscard]] Cell operator()(std::span<const Cell> operands) const;

 private:
  Cell (*unary_)(const Cell&) = nullptr;
  Cell (*binary_)(const Cell&, const Cell&) = nullptr;
  bool chooses_ = false;
  bool clips_ = false;
  ElementType element_;
};

/// The marks of one result that is computed from all these. If `crossing` is set and only some are marked, the mark
/// leaks there.
Cell marks_of_all(std::span<const Cell> cells, const Node* crossing);

/// Turns scores into weights, of which those that a mask hides are exactly 0.
void apply_softmax(std::span<Cell> scores, const Node* crossing);

}  // namespace onnxlint::axes
