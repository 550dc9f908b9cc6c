#include "linter/axes/tokens/grid.h"

#include <algorithm>
#include <utility>

namespace onnxlint::axes {

Grid::Grid(Extents extents, std::vector<Cell> cells) : first_(cells.front()) {
  std::size_t inner = cells.size();
  for (std::int64_t& extent : extents) {
    const std::size_t block = std::exchange(inner, inner / extent);
    bool varies = false;
    for (std::size_t i = 0; extent > 1 && i < cells.size() && !varies; ++i)
      varies = cells[i] != cells[i - i % block + i % inner];
    if (varies || extent == 1) continue;
    const std::size_t kept = cells.size() / extent;
    for (std::size_t i = 0; i < kept; ++i) cells[i] = cells[i / inner * block + i % inner];
    cells.resize(kept);
    extent = 1;
  }
  if (cells.size() == 1) return;
  cells.shrink_to_fit();
  extents_ = std::move(extents);
  cells_ = std::move(cells);
}

std::optional<std::int64_t> Grid::count_of_cells(Index extents) {
  std::int64_t count = 1;
  for (const std::int64_t extent : extents) {
    if (extent < 1 || extent > most_cells / count) return std::nullopt;
    count *= extent;
  }
  return count;
}

Cell Grid::at(Index index) const {
  if (cells_.empty()) return first_;
  std::int64_t offset = 0;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    if (extents_[axis] == 1) continue;
    const std::size_t from_end = extents_.size() - axis;
    const std::int64_t position = from_end <= index.size() ? index[index.size() - from_end] : -1;
    if (position < 0 || position >= extents_[axis]) return {};
    offset = offset * extents_[axis] + position;
  }
  return cells_[offset];
}

Extents Grid::extents(std::size_t rank) const {
  Extents aligned(rank, 1);
  std::copy_n(extents_.rbegin(), std::min(rank, extents_.size()), aligned.rbegin());
  return aligned;
}

}  // namespace onnxlint::axes
