#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linter/shapes/condition.h"
#include "linter/sizes/formula.h"
#include "linter/sizes/size_set.h"

namespace onnxlint {

/// A size for each axis.
using Point = std::vector<std::int64_t>;

/// A `Condition` as plain data.
struct Constraint {
  Relation relation = Relation::equal;
  Formula left;
  Formula right;
  Formula guard = Formula::of_number(1);

  [[nodiscard]] bool is_known() const { return left.is_known() && right.is_known() && guard.is_known(); }
  [[nodiscard]] std::vector<std::size_t> axes() const;
  [[nodiscard]] Constraint in_terms_of(std::span<const Formula> axes) const {
    return {relation, left.in_terms_of(axes), right.in_terms_of(axes), guard.in_terms_of(axes)};
  }
  /// True also where it cannot be evaluated.
  [[nodiscard]] bool holds_at(const Point& point) const;

  auto operator<=>(const Constraint&) const = default;
};

struct Solution {
  SizeSet sizes;
  bool is_exact = true;  ///< Otherwise only the small sizes were tried, and all others are members.
  std::size_t sizes_tried = 0;
};

/// The sizes of one axis at which the constraint holds, with the other axes as in `point`.
Solution solve(const Constraint& constraint, std::size_t axis, const Point& point);

}  // namespace onnxlint
