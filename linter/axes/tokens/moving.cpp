// The cells of operators that move, choose or make up elements.

#include <algorithm>
#include <cmath>

#include "linter/axes/tokens/grid_operands.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

// Absent unless the cell is an index that lies on an axis of that size.
std::optional<std::int64_t> position_in(const Cell& cell, std::int64_t size) {
  if (!cell.is_exact() || !(std::abs(cell.value) <= static_cast<float>(size))) return std::nullopt;
  const std::int64_t position = static_cast<std::int64_t>(cell.value) + (cell.value < 0 ? size : 0);
  return position < size ? std::optional(position) : std::nullopt;
}

// Axes are regrouped in runs of equal product. A run along which nothing varies stays one cell.
Grid reshaped(const GridOperands& operands) {
  const Grid& grid = operands.grid(0);
  if (grid.is_uniform()) return grid;
  const Dims from = operands.dims(0);
  const Dims to = operands.result_dims();
  Extents before = operands.extents(0);
  Extents after(to.size(), 1);
  for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    const std::size_t first_from = i;
    const std::size_t first_to = j;
    Expr left = i < from.size() ? from[i++] : 1;
    Expr right = j < to.size() ? to[j++] : 1;
    while (!left.is(right)) {
      const bool grows_left = j == to.size() || (i < from.size() && is_at_most(left, right));
      if (grows_left && i == from.size()) return Grid();
      grows_left ? left = left * from[i++] : right = right * to[j++];
    }
    if (Grid::count_of_cells(Index(before).subspan(first_from, i - first_from)) == 1) continue;
    for (std::size_t axis = first_from; axis < i; ++axis) before[axis] = from[axis].number().value_or(-1);
    for (std::size_t axis = first_to; axis < j; ++axis) after[axis] = to[axis].number().value_or(-1);
  }
  if (!Grid::count_of_cells(before) || Grid::count_of_cells(before) != Grid::count_of_cells(after)) return Grid();
  Extents source(before.size());
  return Grid::build(std::move(after), [&](Index /*index*/) {
    const Cell cell = grid.at(source);
    step_on(source, before);
    return cell;
  });
}

Grid transposed(const GridOperands& operands) {
  const Extents before = operands.extents(0);
  Extents targets;
  Extents after(before.size(), 1);
  for (int axis = 0; axis < operands.rank(0); ++axis) {
    const std::optional<int> target = operands.transposed(axis);
    if (!target || *target >= operands.rank(0)) return Grid();
    targets.push_back(*target);
    after[*target] = before[axis];
  }
  const Grid& grid = operands.grid(0);
  Extents source(before.size());
  return Grid::build(std::move(after), [&](Index index) {
    for (std::size_t axis = 0; axis < source.size(); ++axis) source[axis] = index[targets[axis]];
    return grid.at(source);
  });
}

// Each position of the result comes from `source_of(axis, position)` on the same axis of the first input.
Grid remapped(const GridOperands& operands, std::size_t output, const auto& source_of) {
  const Extents sizes = operands.result_sizes(output);
  Extents extents = operands.extents(0);
  if (sizes.size() != extents.size()) return Grid();
  for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] = extents[axis] == 1 ? 1 : sizes[axis];
  const Grid& grid = operands.grid(0);
  Extents source(extents.size());
  return Grid::build(std::move(extents), [&](Index index) {
    for (std::size_t axis = 0; axis < source.size(); ++axis)
      source[axis] = source_of(static_cast<int>(axis), index[axis]);
    return grid.at(source);
  });
}

Grid sliced(const GridOperands& operands) {
  const auto cuts = cuts_of(operands);
  if (!cuts) return Grid();
  const Extents sizes = operands.sizes(0);
  return remapped(operands, 0, [&](int axis, std::int64_t position) -> std::int64_t {
    const auto cut = std::ranges::find(*cuts, axis, &Cut::axis);
    if (cut == cuts->end()) return position;
    if (!cut->start.number() || !cut->step.number() || sizes[axis] < 1) return -1;
    const std::int64_t start = *cut->start.number() + (*cut->start.number() < 0 ? sizes[axis] : 0);
    return std::clamp<std::int64_t>(start, 0, sizes[axis] - 1) +
           (position * std::clamp(*cut->step.number(), -Grid::most_cells, Grid::most_cells));
  });
}

Grid split_off(const GridOperands& operands, std::size_t output) {
  const std::optional<int> own = operands.axis();
  if (!own) return Grid();
  if (operands.extents(0)[*own] == 1) return operands.grid(0);
  Expr start = 0;
  for (std::size_t earlier = 0; earlier < output; ++earlier) {
    const Dims dims = operands.result_dims(earlier);
    start = start + (*own < std::ssize(dims) ? dims[*own] : Expr());
  }
  if (!start.number() || start.number() > Grid::most_cells) return Grid();
  return remapped(operands, output,
                  [&](int axis, std::int64_t position) { return position + (axis == *own ? *start.number() : 0); });
}

Grid joined(const GridOperands& operands) {
  const std::optional<int> axis = Operands::from_front(operands.integer("axis"), operands.result_rank());
  if (!axis) return Grid();
  std::vector<std::pair<const Grid*, std::int64_t>> parts;
  Extents extents(operands.result_rank(), 1);
  bool varies = false;
  for (std::size_t input = 0; input < operands.node().inputs.size(); ++input) {
    if (operands.facts(input).count().is(0)) continue;
    if (operands.rank(input) != operands.result_rank()) return Grid();
    const Grid& part = *parts.emplace_back(&operands.grid(input), operands.sizes(input)[*axis]).first;
    const Extents own = operands.extents(input);
    std::ranges::transform(extents, own, extents.begin(), [](auto a, auto b) { return std::max(a, b); });
    varies = varies || own[*axis] > 1 || own != parts.front().first->extents(own.size()) ||
             !std::ranges::equal(part.cells(), parts.front().first->cells());
  }
  if (parts.empty() || !varies) return parts.empty() ? Grid() : *parts.front().first;
  extents[*axis] = operands.result_sizes()[*axis];
  Extents source;
  return Grid::build(std::move(extents), [&](Index index) {
    source.assign(index.begin(), index.end());
    for (const auto& [grid, length] : parts) {
      if (length < 0) break;
      if (source[*axis] < length) return grid->at(source);
      source[*axis] -= length;
    }
    return Cell();
  });
}

Grid padded(const GridOperands& operands) {
  const auto pads = operands.inference().list(operands.node(), "pads", 1);
  const Extents sizes = operands.sizes(0);
  Extents extents = operands.extents(0);
  if (!pads || pads->size() != 2 * sizes.size() || operands.node().input(3) || operands.text("mode") != "constant" ||
      operands.result_rank() != operands.rank(0) || operands.node().attribute("value"))
    return Grid();
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (std::abs(static_cast<double>((*pads)[axis])) > Grid::most_cells) return Grid();
    if ((*pads)[axis] != 0 || (*pads)[axis + sizes.size()] != 0) extents[axis] = operands.result_sizes()[axis];
  }
  const Cell filling = operands.node().input(2) ? operands.grid(2).cells().front() : Cell::exactly(0);
  Extents source(sizes.size());
  return Grid::build(std::move(extents), [&](Index index) {
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      source[axis] = index[axis] - (*pads)[axis];
      if (source[axis] < 0 || (sizes[axis] >= 0 && source[axis] >= sizes[axis])) return filling;
    }
    return operands.grid(0).at(source);
  });
}

Grid gathered(const GridOperands& operands) {
  const std::optional<int> axis = operands.axis();
  if (!axis) return Grid();
  const Grid& indices = operands.grid(1);
  const Extents sizes = operands.sizes(0);
  // A table of embeddings is not read, unless it is square and so may be a mask.
  const bool is_table = operands.facts(0).constant && is_float(operands.facts(0).element) && sizes.size() == 2 &&
                        (sizes[0] != sizes[1] || std::ranges::none_of(indices.cells(), &Cell::is_exact));
  const Grid embeddings(Cell::near());
  const Grid& data = is_table ? embeddings : operands.grid(0);
  const Extents own = operands.extents(1);
  Extents extents = data.extents(sizes.size());
  const bool varies = extents[*axis] > 1;
  extents.insert(extents.erase(extents.begin() + *axis), own.begin(), own.end());
  Extents source;
  return Grid::build(std::move(extents), [&](Index index) {
    const Cell chosen = indices.at(index.subspan(*axis, own.size()));
    const std::optional<std::int64_t> position = varies ? position_in(chosen, sizes[*axis]) : 0;
    if (!position) return Cell();
    source.assign(index.begin(), index.begin() + *axis);
    source.push_back(*position);
    source.insert(source.end(), index.begin() + *axis + std::ssize(own), index.end());
    return data.at(source).with_marks_of(chosen);
  });
}

Grid gathered_by_tuples(const GridOperands& operands) {
  const Extents sizes = operands.sizes(0);
  Extents extents = operands.extents(1);
  const std::int64_t length = extents.empty() ? -1 : operands.sizes(1).back();
  if (length < 0 || length > std::ssize(sizes) || operands.flag("batch_dims")) return Grid();
  const std::size_t leading = extents.size() - 1;
  const Extents rest = operands.extents(0);
  extents.pop_back();
  extents.insert(extents.end(), rest.begin() + length, rest.end());
  Extents tuple(leading + 1);
  Extents source(sizes.size());
  return Grid::build(std::move(extents), [&](Index index) {
    std::ranges::copy(index.first(leading), tuple.begin());
    for (std::int64_t entry = 0; entry < length; ++entry) {
      tuple.back() = entry;
      source[entry] = position_in(operands.grid(1).at(tuple), sizes[entry]).value_or(-1);
    }
    std::ranges::copy(index.subspan(leading), source.begin() + length);
    return operands.grid(0).at(source);
  });
}

Grid triangle(const GridOperands& operands) {
  Extents extents = operands.extents(0);
  const Cell offset = operands.node().input(1) ? operands.grid(1).cells().front() : Cell::exactly(0);
  if (extents.size() < 2 || !offset.is_exact()) return Grid();
  const Extents sizes = operands.sizes(0);
  std::copy_n(sizes.rbegin(), 2, extents.rbegin());
  const bool is_upper = operands.flag("upper");
  const Grid& grid = operands.grid(0);
  return Grid::build(std::move(extents), [&](Index index) {
    const auto diagonal = static_cast<float>(index.back() - index[index.size() - 2]);
    return (is_upper ? diagonal >= offset.value : diagonal <= offset.value) ? grid.at(index) : Cell::exactly(0);
  });
}

Grid counted(const GridOperands& operands) {
  const Cell start = operands.grid(0).cells().front();
  const Cell step = operands.grid(2).cells().front();
  if (!start.is_exact() || !step.is_exact() || operands.result_rank() != 1) return Grid();
  return Grid::build(operands.result_sizes(), [&](Index index) {
    return Cell::exactly(start.value + (static_cast<float>(index[0]) * step.value));
  });
}

}  // namespace

std::optional<Grid> moved_cells(const GridOperands& operands, std::size_t output) {
  const Node& node = operands.node();
  if (node.is("Range")) return counted(operands);
  if (node.is("Expand") || has_trait(node, Trait::copies)) return operands.grid(0);
  if (!has_trait(node, Trait::rearranges | Trait::selects) && !node.is("Concat") && !node.is("Pad") &&
      !node.is("Trilu"))
    return std::nullopt;
  if (node.is("Concat")) return joined(operands);
  if (!operands.facts(0).rank() || !operands.result_facts(output).rank()) return Grid();
  if (node.is("Transpose")) return transposed(operands);
  if (node.is("Tile")) {
    const Extents sizes = operands.sizes(0);
    return remapped(operands, 0,
                    [&](int axis, std::int64_t position) { return position % std::max<std::int64_t>(sizes[axis], 1); });
  }
  if (has_trait(node, Trait::rearranges)) return reshaped(operands);
  if (node.is("Slice")) return sliced(operands);
  if (node.is("Split")) return split_off(operands, output);
  if (node.is("Pad")) return padded(operands);
  if (node.is("Trilu")) return triangle(operands);
  if (node.is("Gather")) return gathered(operands);
  if (node.is("GatherND")) return gathered_by_tuples(operands);
  return operands.grid(0).is_uniform() ? operands.grid(0) : Grid();
}

}  // namespace onnxlint::axes
