#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "linter/axes/tokens/cell.h"

namespace onnxlint::axes {

using Extents = std::vector<std::int64_t>;
using Index = std::span<const std::int64_t>;

/// To the next position in row-major order, and from the last back to the first.
inline void step_on(std::span<std::int64_t> index, Index extents) {
  for (std::size_t axis = index.size(); axis-- > 0;) {
    if (++index[axis] < extents[axis]) return;
    index[axis] = 0;
  }
}

/// A tensor of cells that keeps only one position of each axis along which nothing varies. So an activation takes one
/// cell for each token, however wide the model is.
class Grid {
 public:
  static constexpr std::int64_t most_cells = 1 << 14;

  Grid() = default;
  explicit Grid(Cell everywhere) : first_(everywhere) {}
  /// In row-major order.
  Grid(Extents extents, std::vector<Cell> cells);

  /// Calls `cell_at(Index)` for each position. Doubtful if an extent is unknown, which is -1, or they are too large.
  template <class CellAt>
  static Grid build(Extents extents, const CellAt& cell_at) {
    const std::optional<std::int64_t> count = count_of_cells(extents);
    if (!count) return Grid();
    std::vector<Cell> cells;
    cells.reserve(*count);
    Extents index(extents.size());
    while (std::ssize(cells) < *count) {
      cells.push_back(cell_at(Index(index)));
      step_on(index, extents);
    }
    return {std::move(extents), std::move(cells)};
  }
  static std::optional<std::int64_t> count_of_cells(Index extents);

  /// The index is aligned with the last axes. One that is out of range gives a doubtful cell.
  [[nodiscard]] Cell at(Index index) const;
  /// As a tensor of that rank: 1 on each axis along which nothing varies.
  [[nodiscard]] Extents extents(std::size_t rank) const;
  [[nodiscard]] std::span<const Cell> cells() const {
    return cells_.empty() ? std::span(&first_, 1) : std::span(cells_);
  }
  [[nodiscard]] bool is_uniform() const { return cells_.empty(); }

 private:
  Cell first_;
  Extents extents_;
  std::vector<Cell> cells_;  // Empty if all are `first_`.
};

}  // namespace onnxlint::axes
