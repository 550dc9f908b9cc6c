#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "linter/shapes/facts.h"

namespace onnxlint::axes {

/// An input, and one of its axes.
using InputAxis = std::pair<const ValueInfo*, std::size_t>;

/// Whether the size is computed from the symbol.
bool mentions(const Expr& size, const Expr& symbol);

/// Where an axis lies after a Reshape.
struct Regrouping {
  std::size_t axis = 0;
  Expr laps;
};

/// A tensor that runs `laps` times through `count` positions is given the shape `dims`. Absent unless they then lie
/// on one axis.
std::optional<Regrouping> regroup(const Expr& laps, const Expr& count, Dims dims);

/// Likewise, if each position is a run of `run` elements. It needs only the sizes behind the axis.
std::optional<Regrouping> regroup_from_end(const Expr& run, const Expr& count, Dims dims);

/// The number of positions on the axis that is followed, and what sizes have to do with it.
class Samples {
 public:
  /// Several symbols stand for one number where the inputs do not share a name.
  explicit Samples(std::vector<Expr> counts) : counts_(std::move(counts)) {}

  [[nodiscard]] Dims counts() const { return counts_; }
  [[nodiscard]] bool is_count(const Expr& size) const;
  [[nodiscard]] bool is_in(const Expr& size) const;
  /// `size` divided by their number; unknown unless that is exact and leaves no trace of it.
  [[nodiscard]] Expr rows_each(const Expr& size) const;

  [[nodiscard]] const Expr& laps(std::uint8_t index) const { return laps_[index]; }
  /// Absent if it is unknown, or there are too many.
  [[nodiscard]] std::optional<std::uint8_t> index_of_laps(const Expr& laps) const;

 private:
  std::vector<Expr> counts_;
  mutable std::vector<Expr> laps_{1};
  mutable std::vector<std::pair<Expr, bool>> answers_;  // Of `is_in`: a model has few distinct sizes.
};

}  // namespace onnxlint::axes
