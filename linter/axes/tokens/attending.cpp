// The cells of fused attention.

#include <algorithm>
#include <array>

#include "linter/axes/tokens/grid_operands.h"

namespace onnxlint::axes {
namespace {

constexpr std::size_t no_input = 99;

// Which of the node's inputs is which.
struct AttentionInputs {
  std::size_t keys = 1;
  std::size_t padding = no_input;  // 0 hides a key.
  std::size_t bias = no_input;
  std::size_t past = no_input;
  std::size_t unread = no_input;  // If this one is given, what is hidden cannot be told.
  std::string_view causal;
};

std::optional<AttentionInputs> inputs_of(const GridOperands& operands) {
  const Node& node = operands.node();
  if (node.is("Attention")) {
    if (node.attribute("left_window_size") || node.attribute("right_window_size")) return std::nullopt;
    AttentionInputs inputs{.past = 4, .unread = 6, .causal = "is_causal"};
    (is_float(operands.facts(3).element) ? inputs.bias : inputs.padding) = 3;
    return inputs;
  }
  if (node.op->type == "Attention")
    return {{.keys = 0, .padding = 3, .bias = 5, .past = 4, .unread = 6, .causal = "unidirectional"}};
  if (node.op->type == "MultiHeadAttention")
    return {{.padding = 4, .bias = 5, .past = 6, .unread = 8, .causal = "unidirectional"}};
  return std::nullopt;
}

// The marks of each token. In every layout the tokens are on the axis before the last.
std::optional<std::vector<Cell>> tokens_of(const GridOperands& operands, std::size_t input) {
  const int rank = operands.rank(input);
  const std::int64_t count = rank < 3 ? -1 : operands.sizes(input)[rank - 2];
  if (count < 0 || count > Grid::most_cells) return std::nullopt;
  std::vector<bool> is_folded(rank, true);
  is_folded[rank - 2] = false;
  const Grid marks =
      folded(operands.grid(input), is_folded, [](std::span<const Cell> line) { return marks_of_all(line, nullptr); });
  std::vector<Cell> tokens;
  tokens.reserve(count);
  for (std::int64_t token = 0; token < count; ++token)
    tokens.push_back(marks.at(std::array<std::int64_t, 2>{token, 0}));
  return tokens;
}

}  // namespace

Attended attended_cells(const GridOperands& operands) {
  const Node& node = operands.node();
  const auto inputs = inputs_of(operands);
  Attended unknown{.result = Grid(Cell::near())};
  if (!inputs || node.input(inputs->unread) || operands.rank(0) > 4) return unknown;
  const auto queries = tokens_of(operands, 0);
  const auto fresh = tokens_of(operands, inputs->keys);
  auto keys = node.input(inputs->past) ? tokens_of(operands, inputs->past) : std::vector<Cell>();
  const bool has_padding = node.input(inputs->padding) != nullptr;
  if (!queries || !fresh || !keys || (has_padding && operands.rank(inputs->padding) < 2)) return unknown;
  const std::int64_t past = std::ssize(*keys);
  keys->insert(keys->end(), fresh->begin(), fresh->end());
  Attended attended{.queries = std::ssize(*queries), .keys = std::ssize(*keys)};
  if (!Grid::count_of_cells(std::array{attended.queries, attended.keys})) return unknown;

  const bool is_causal = operands.flag(inputs->causal);
  // The standard counts from the cache that it is given, and ONNX Runtime's forms from the last key.
  const std::int64_t offset = node.is("Attention") ? past : attended.keys - attended.queries;
  const Cell hidden = Cell::exactly(-1000 * hiding_gap);
  std::vector<Cell> weights;
  std::vector<Cell> results;
  for (std::int64_t query = 0; query < attended.queries; ++query) {
    for (std::int64_t key = 0; key < attended.keys; ++key) {
      const std::array<std::int64_t, 4> index{0, 0, query, key};
      Cell score = sum_of((*queries)[query], (*keys)[key]);
      if (node.input(inputs->bias)) score = sum_of(score, operands.grid(inputs->bias).at(index));
      const Cell shown = has_padding ? operands.grid(inputs->padding).at(index) : Cell::exactly(1);
      if (!shown.is_exact()) score = {};
      weights.push_back(shown.is(0) || (is_causal && key > query + offset) ? sum_of(score, hidden) : score);
    }
    const std::span<Cell> row = std::span(weights).last(attended.keys);
    apply_softmax(row, operands.crossing(attended.keys, true));
    results.push_back(marks_of_all(row, nullptr));
  }
  attended.weights = Grid({attended.queries, attended.keys}, std::move(weights));
  attended.result = Grid({attended.queries, 1}, std::move(results));
  return attended;
}

}  // namespace onnxlint::axes
