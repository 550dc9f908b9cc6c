// The cells of operators that compute.

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <string>

#include "linter/axes/tokens/grid_operands.h"
#include "linter/ops/traits.h"

namespace onnxlint::axes {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Grid combined(std::span<const Grid* const> grids, std::size_t rank, const auto& function) {
  Extents extents(rank, 1);
  for (const Grid* grid : grids) {
    if (grid->is_uniform()) continue;
    std::ranges::transform(extents, grid->extents(rank), extents.begin(),
                           [](auto a, auto b) { return std::max(a, b); });
  }
  std::vector<Cell> cells(grids.size());
  return Grid::build(std::move(extents), [&](Index index) {
    for (std::size_t i = 0; i < grids.size(); ++i) cells[i] = grids[i]->at(index);
    return function(std::span(cells));
  });
}

// The reduction that a value comes from, through a guard against 0 and changes of shape.
const Node* reduction_behind(const Value* value) {
  constexpr int most_steps = 4;
  for (int step = 0; step < most_steps && value && value->producer; ++step) {
    const Node& node = *value->producer;
    if (has_trait(node, Trait::reduces)) return &node;
    if (!has_trait(node, Trait::rearranges | Trait::clamps | Trait::casts) && !node.is("Add")) break;
    value = node.input(0);
  }
  return nullptr;
}

Grid by_element(const GridOperands& operands) {
  const Node& node = operands.node();
  const Grid lowest(Cell::exactly(-infinity));
  const Grid highest(Cell::exactly(infinity));
  std::vector<const Grid*> grids{&operands.grid(0)};
  if (node.is("Clip")) {
    grids.push_back(node.input(1) ? &operands.grid(1) : &lowest);
    grids.push_back(node.input(2) ? &operands.grid(2) : &highest);
  }
  for (std::size_t input = 1; has_trait(node, Trait::broadcasts) && input < node.inputs.size(); ++input)
    grids.push_back(&operands.grid(input));
  // What cancels out leaks nothing: the greatest score, and the total of weights that are masked and scaled anew.
  const Node* reduction = node.is("Sub") || node.is("Div") ? reduction_behind(node.input(1)) : nullptr;
  const bool steadies = reduction && node.is("Sub") && reduction->is("ReduceMax");
  const bool rescales = reduction && node.is("Div") && reduction->input(0) == node.input(0) &&
                        std::ranges::any_of(grids[0]->cells(), [](const Cell& cell) { return cell.is(0); });
  const CellFunction function(node, operands.result_facts().element);
  return combined(grids, operands.result_rank(), [&](std::span<Cell> cells) {
    if (steadies) cells[1].leak = nullptr;
    Cell result = function(cells);
    if (rescales) result.leak = nullptr;
    return result;
  });
}

// A mean of tokens whose padding is set to 0 still divides by their whole number, unless it is scaled again.
bool counts_padding(const Node& node, std::span<const Cell> line) {
  if (!node.is("ReduceMean") || !node.output(0) || !line.back().is(0)) return false;
  const auto takes_as_it_is = [](const Use& use) { return has_trait(*use.node, Trait::layer); };
  return std::ranges::count_if(line, &Cell::is_exact) == 1 && std::ranges::all_of(node.output(0)->uses, takes_as_it_is);
}

Cell reduced_line(const Node& node, std::span<const Cell> line, double repeats, const Node* crossing) {
  const bool is_max = node.is("ReduceMax");
  if (std::ranges::any_of(line, &Cell::is_doubtful)) return {};
  const auto [least, greatest] = std::ranges::minmax(line, {}, &Cell::value);
  if (std::ranges::all_of(line, &Cell::is_exact)) {
    double total = 0;
    for (const Cell& cell : line) total += cell.value;
    if (is_max || node.is("ReduceMin")) return is_max ? greatest : least;
    if (node.is("ReduceMean")) return Cell::exactly(total / static_cast<double>(line.size()));
    return node.is("ReduceSum") && repeats > 0 ? Cell::exactly(total * repeats) : Cell();
  }
  if (crossing && counts_padding(node, line)) return {.kind = Cell::Kind::near, .leak = crossing};
  std::vector<Cell> counted(line.begin(), line.end());
  if (is_max || node.is("ReduceLogSumExp")) {
    std::erase_if(counted, [top = greatest.value](const Cell& cell) { return cell.value <= top - hiding_gap; });
  } else if (least.value <= -hiding_gap || greatest.value >= hiding_gap) {
    return {};
  }
  return marks_of_all(counted, crossing);
}

Grid reduced(const GridOperands& operands) {
  const auto axes = operands.axes(1, operands.rank(0));
  if (!axes || operands.integer("axis") || operands.flag("noop_with_empty_axes")) return Grid();
  const Extents sizes = operands.sizes(0);
  const Extents extents = operands.extents(0);
  std::vector<bool> is_folded(sizes.size(), axes->empty());
  for (const int axis : *axes) is_folded[axis] = true;
  const Node* crossing = nullptr;
  double repeats = 1;
  Extents kept;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (!is_folded[axis] || operands.flag("keepdims")) kept.push_back(is_folded[axis] ? 1 : extents[axis]);
    if (is_folded[axis] && extents[axis] > 1 && !crossing) crossing = operands.crossing(sizes[axis]);
    if (is_folded[axis] && extents[axis] == 1) repeats *= static_cast<double>(std::max<std::int64_t>(sizes[axis], 0));
  }
  const Grid whole = folded(operands.grid(0), is_folded, [&](std::span<const Cell> line) {
    return reduced_line(operands.node(), line, repeats, crossing);
  });
  Extents source(sizes.size());
  const bool keeps_axes = kept.size() == sizes.size();
  return Grid::build(std::move(kept), [&](Index index) {
    for (std::size_t axis = 0, next = 0; axis < source.size(); ++axis)
      source[axis] = is_folded[axis] && !keeps_axes ? 0 : index[next++];
    return whole.at(source);
  });
}

// Replaces each line along the axis with what `change` makes of it.
Grid by_line(const Grid& grid, Extents extents, std::size_t axis, const auto& change) {
  const std::optional<std::int64_t> count = Grid::count_of_cells(extents);
  if (!count) return Grid();
  const std::int64_t length = extents[axis];
  const std::int64_t inner = *Grid::count_of_cells(Index(extents).subspan(axis + 1));
  std::vector<Cell> cells;
  Grid::build(extents, [&](Index index) { return cells.emplace_back(grid.at(index)); });
  std::vector<Cell> line(length);
  for (std::int64_t each = 0; each < *count / length; ++each) {
    const std::int64_t first = (each / inner * inner * length) + (each % inner);
    for (std::int64_t i = 0; i < length; ++i) line[i] = cells[first + (i * inner)];
    change(std::span(line));
    for (std::int64_t i = 0; i < length; ++i) cells[first + (i * inner)] = line[i];
  }
  return {std::move(extents), std::move(cells)};
}

Grid softmaxed(const GridOperands& operands) {
  const std::optional<int> axis = operands.axis();
  if (!axis || (operands.version() < 13 && *axis != operands.rank(0) - 1)) return Grid();
  const Node* crossing = operands.crossing(operands.sizes(0)[*axis], true);
  const bool is_plain = operands.node().is("Softmax");
  return by_line(operands.grid(0), operands.extents(0), *axis, [&](std::span<Cell> line) {
    apply_softmax(line, crossing);
    for (Cell& cell : line) cell = is_plain || !cell.is_exact() ? cell : Cell();
  });
}

Grid accumulated(const GridOperands& operands) {
  const auto given = operands.inference().integers(operands.node().input(1));
  const auto axis = given && given->size() == 1 ? Operands::from_front(given->front(), operands.rank(0)) : std::nullopt;
  if (!axis || operands.flag("exclusive") || operands.flag("reverse")) return Grid();
  Extents extents = operands.extents(0);
  extents[*axis] = operands.sizes(0)[*axis];
  return by_line(operands.grid(0), std::move(extents), *axis, [](std::span<Cell> line) {
    for (std::size_t i = 1; i < line.size(); ++i) line[i] = sum_of(line[i - 1].unmarked(), line[i]);
  });
}

// The result of a layer that works on the last axis of one operand.
Grid by_token(const Grid& grid, std::size_t rank) {
  std::vector<bool> is_folded(rank);
  if (rank > 0) is_folded.back() = true;
  return folded(grid, is_folded, [](std::span<const Cell> line) { return marks_of_all(line, nullptr); });
}

// The sum of the products of two grids, over the labels that the result lacks.
Grid contracted(const GridOperands& operands, const EinsumLabels& labels) {
  const Grid weights(Cell::near());
  const auto is_weight = [&](std::size_t input) { return operands.facts(input).constant != nullptr; };
  const std::array grids{is_weight(0) ? &weights : &operands.grid(0), is_weight(1) ? &weights : &operands.grid(1)};
  std::string all = labels.result;
  Extents extents(all.size(), 1);
  std::array<Extents, 2> places;  // Of each operand's axes among all labels.
  for (std::size_t input = 0; input < 2; ++input) {
    const Extents own = grids.at(input)->extents(labels.inputs[input].size());
    for (std::size_t axis = 0; axis < own.size(); ++axis) {
      if (all.find(labels.inputs[input][axis]) == std::string::npos) all += labels.inputs[input][axis];
      extents.resize(all.size(), 1);
      const auto place = places.at(input).emplace_back(all.find(labels.inputs[input][axis]));
      extents[place] = std::max(extents[place], own[axis]);
    }
  }
  const Index summed = Index(extents).subspan(labels.result.size());
  const Extents kept(extents.begin(), extents.end() - std::ssize(summed));
  std::vector<Cell> terms(Grid::count_of_cells(summed).value_or(0));
  if (terms.empty() || Grid::count_of_cells(kept).value_or(0) * std::ssize(terms) > 4 * Grid::most_cells) return {};
  const Node* crossing = is_weight(0) || is_weight(1) ? nullptr : operands.crossing(std::ssize(terms));
  Extents position(all.size());
  Extents source;
  const auto factor = [&](std::size_t input) {
    source.clear();
    for (const std::int64_t place : places.at(input)) source.push_back(position[place]);
    return grids.at(input)->at(source);
  };
  return Grid::build(kept, [&](Index index) {
    std::ranges::copy(index, position.begin());
    for (Cell& term : terms) {
      const Cell left = factor(0);
      term = product_of(left, factor(1));
      step_on(std::span(position).subspan(kept.size()), summed);
    }
    // A mask can be made by a product too.
    const auto is_activation = [](const Cell& term) { return term.kind == Cell::Kind::near; };
    return std::ranges::any_of(terms, is_activation) ? marks_of_all(terms, crossing) : Cell();
  });
}

Grid multiplied(const GridOperands& operands) {
  const int rank = operands.result_rank();
  if (operands.rank(0) < 2 || operands.flag("transBatchA") || operands.flag("transBatchB")) return {};
  const bool is_plain = operands.node().op->type.ends_with("MatMul") && !operands.node().is("QLinearMatMul");
  // Weights that were quantized or cast are doubtful, and the same everywhere.
  if (!is_plain || operands.facts(1).constant || operands.rank(1) < 2 ||
      (operands.rank(1) == 2 && operands.grid(1).is_uniform() && operands.grid(1).cells().front() == Cell()))
    return operands.flag("transA") || rank != operands.rank(0) ? Grid() : by_token(operands.grid(0), rank);
  if (rank < 2) return {};
  std::string stack(rank - 2, 0);
  std::iota(stack.begin(), stack.end(), 1);
  return contracted(operands, {.inputs = {stack + (operands.flag("transA") ? "km" : "mk"),
                                          stack + (operands.flag("transB") ? "nk" : "kn")},
                               .result = stack + "mn"});
}

Grid normalized(const GridOperands& operands) {
  const std::string_view type = operands.node().op->type;
  const int rank = operands.result_rank();
  if (type.ends_with("EmbedLayerNormalization") && operands.rank(0) == 2) {
    return Grid::build({1, operands.extents(0)[1], 1},
                       [&](Index index) { return Cell::near().with_marks_of(operands.grid(0).at(index.first(2))); });
  }
  if (type.starts_with("Skip") && type.ends_with("LayerNormalization")) {
    const auto add = [](std::span<const Cell> cells) { return sum_of(cells[0], cells[1]); };
    return by_token(combined(std::array{&operands.grid(0), &operands.grid(1)}, rank, add), rank);
  }
  return operands.axis() == rank - 1 ? by_token(operands.grid(0), rank) : Grid(Cell::near());
}

}  // namespace

Grid folded(const Grid& grid, const std::vector<bool>& is_folded,
            const std::function<Cell(std::span<const Cell>)>& fold) {
  Extents kept = grid.extents(is_folded.size());
  Extents within(kept.size(), 1);
  for (std::size_t axis = 0; axis < kept.size(); ++axis) {
    if (is_folded[axis]) std::swap(kept[axis], within[axis]);
  }
  std::vector<Cell> line(Grid::count_of_cells(within).value_or(1));
  Extents source;
  return Grid::build(std::move(kept), [&](Index index) {
    source.assign(index.begin(), index.end());
    for (Cell& cell : line) {
      cell = grid.at(source);
      for (std::size_t axis = source.size(); axis-- > 0;) {
        if (!is_folded[axis]) continue;
        if (++source[axis] < within[axis]) break;
        source[axis] = 0;
      }
    }
    return fold(line);
  });
}

Grid computed_cells(const GridOperands& operands, std::size_t output) {
  const Node& node = operands.node();
  const bool is_sum_of_skip = output == 3 && node.op->type.starts_with("Skip");
  if ((output > 0 && !is_sum_of_skip) || !operands.facts(0).rank() || !operands.result_facts().rank()) return Grid();
  if (node.op->type == "RotaryEmbedding") return by_token(operands.grid(0), operands.rank(0));
  if (has_trait(node, Trait::elementwise | Trait::broadcasts)) return by_element(operands);
  if (has_trait(node, Trait::reduces)) return reduced(operands);
  if (node.is("Softmax") || node.is("LogSoftmax")) return softmaxed(operands);
  if (node.is("CumSum")) return accumulated(operands);
  if (const auto labels = node.is("Einsum") && node.inputs.size() == 2 ? labels_of(operands) : std::nullopt)
    return contracted(operands, *labels);
  if (has_trait(node, Trait::matrix_product)) return multiplied(operands);
  if (has_trait(node, Trait::normalizes)) return normalized(operands);
  // Such layers spread a token to its neighbours, of which a mask promises nothing.
  return has_trait(node, Trait::convolves | Trait::recurrent) ? Grid(Cell::near()) : Grid();
}

}  // namespace onnxlint::axes
