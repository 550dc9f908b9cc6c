#pragma once

#include <functional>
#include <optional>

#include "linter/axes/operands.h"
#include "linter/axes/tokens/grid.h"

namespace onnxlint::axes {

/// Which axes count as those of tokens, so that a mark leaks where one is summed over.
struct TokenAxes {
  std::int64_t length = 0;
  bool is_any_softmax = false;  ///< Whatever its length, since a model may add tokens of its own.
};

/// A node, with the grids of its inputs.
class GridOperands : public Operands {
 public:
  using Lookup = std::function<const Grid&(const Value*)>;

  GridOperands(const Operands& operands, const Lookup& lookup, const TokenAxes& tokens)
      : Operands(operands), lookup_(lookup), tokens_(tokens) {}

  /// A constant is read only when this asks for it.
  [[nodiscard]] const Grid& grid(std::size_t input) const { return lookup_(node().input(input)); }
  [[nodiscard]] Extents extents(std::size_t input) const { return grid(input).extents(rank(input)); }
  /// The true sizes, with -1 for one that is unknown.
  [[nodiscard]] Extents sizes(std::size_t input) const { return numbers(dims(input)); }
  [[nodiscard]] Extents result_sizes(std::size_t output = 0) const { return numbers(result_dims(output)); }

  /// The node, if an axis of that length is one of tokens; else null.
  [[nodiscard]] const Node* crossing(std::int64_t length, bool is_softmax = false) const {
    return length == tokens_.length || (is_softmax && tokens_.is_any_softmax) ? &node() : nullptr;
  }

  static Extents numbers(Dims dims) {
    Extents found;
    found.reserve(dims.size());
    for (const Expr& size : dims) found.push_back(size.number().value_or(-1));
    return found;
  }

 private:
  const Lookup& lookup_;
  const TokenAxes& tokens_;
};

/// Of an operator that only moves, chooses or makes up elements. Absent for any other.
std::optional<Grid> moved_cells(const GridOperands& operands, std::size_t output);
/// Of any other operator.
Grid computed_cells(const GridOperands& operands, std::size_t output);

/// The weights of a fused attention, by query and key, and its result.
struct Attended {
  Grid weights;
  Grid result;
  std::int64_t queries = 0;
  std::int64_t keys = 0;
  std::optional<std::int64_t> stated_keys;  ///< How many the node is told that there are, if it is told.
};
Attended attended_cells(const GridOperands& operands);

/// Makes one cell of each line of the grid along the axes for which `is_folded` is set. The rank stays.
Grid folded(const Grid& grid, const std::vector<bool>& is_folded,
            const std::function<Cell(std::span<const Cell>)>& fold);

}  // namespace onnxlint::axes
