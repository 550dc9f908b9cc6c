#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/sizes/region.h"

namespace onnxlint {

class Inference;

/// A node's condition, in the form that the solver takes.
struct Demand {
  const Condition* condition = nullptr;
  Constraint constraint;
  /// Its `balanced_sides`, if they may say what one axis is in terms of others.
  std::optional<Constraint> as_tie;
  const Inference* pass = nullptr;  ///< The one that found it.
};

/// A demand that narrows the sizes of one axis.
struct Limit {
  Demand demand;
  SizeSet allowed;                   ///< By this demand alone.
  SizeSet refused;                   ///< By this demand, and by none before it.
  Point others;                      ///< Sizes of the other axes at which the demand is just that.
  bool takes_ties_as_equal = false;  ///< It may not hold where one of two axes that broadcast is 1.
};

struct AxisLimits {
  std::vector<Limit> limits;      ///< The first pin, and those that later ones do not imply.
  std::optional<Limit> conflict;  ///< It allows none of the sizes that the others leave.

  /// The first that forces a size to a number, which is where that number was baked in. Null if there is none.
  [[nodiscard]] const Limit* first_pin() const;
};

/// A demand on several axes that is no limit on each.
struct Link {
  enum class Kind : std::uint8_t { tie, bounded_sum, other };

  Demand demand;
  Kind kind = Kind::other;
  std::size_t tied = 0;             ///< Of a tie: the axis that the others decide.
  std::optional<std::size_t> heir;  ///< Of a tie: the axis that it must equal, and that has its limits.
  std::int64_t most = 0;            ///< Of a bounded sum.
  std::int64_t sure_step =
      0;          ///< Of another kind: it holds where each axis is a multiple of this. 0 if none was found.
  Point failure;  ///< Unless it is a tie: sizes that this demand refuses, and none before it.
};

/// What a model accepts when its flag, if it has one, is set one way.
struct Scenario {
  /// Intersects the demands.
  Scenario(std::string when_text, std::size_t axis_count, std::vector<Demand> all_demands);

  std::string when;  ///< "when `use_cache` is false"; empty if there is no flag.
  std::vector<Demand> demands;
  Region region;
  std::vector<AxisLimits> axes;
  std::vector<Link> links;
  bool is_partial = false;  ///< Some demands were left out, for want of time.
  bool has_fault = false;   ///< A node fails at every size. The rest says what the others would accept.
};

}  // namespace onnxlint
