#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "linter/sizes/constraint.h"

namespace onnxlint {

/// A set of calls, by the sizes of the inputs' axes. It is plain data.
struct Region {
  std::vector<SizeSet> sizes;
  /// What each axis is in terms of the others, as `total` is `past+seq`. Most are just themselves.
  std::vector<Formula> stand_ins;
  std::vector<Constraint> relations;  ///< In terms of the axes that are themselves.

  static Region everything(std::size_t axes);

  /// The least size of each axis.
  [[nodiscard]] Point corner() const;
  /// Gives the axes that stand for others their sizes.
  [[nodiscard]] Point completed(const Point& point) const;

  /// Calls `visit` with at most `budget` choices of sizes for `axes`, starting with the least. The other axes are at
  /// their least. Returns whether those were all the choices.
  bool for_each_choice(std::span<const std::size_t> axes, std::size_t budget,
                       const std::function<void(const Point&)>& visit) const;

  struct Search {
    std::optional<Point> failure;  ///< The smallest that was found.
    bool is_exhaustive = true;
  };
  /// Looks for a call at which a constraint fails. Each axis in turn is solved exactly, at `budget` choices of the
  /// others. The constraint is in terms of the axes that are themselves.
  [[nodiscard]] Search find_failure(const Constraint& constraint, std::size_t budget) const;
};

/// Enough choices to meet small, odd, round and large sizes.
constexpr std::size_t usual_choices = 24;

std::vector<std::size_t> all_but(std::span<const std::size_t> axes, std::size_t axis);

}  // namespace onnxlint
