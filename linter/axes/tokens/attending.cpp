// The cells of fused attention.

#include <algorithm>
#include <array>
#include <cmath>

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
  std::size_t unread = no_input;    // If this one is given, what is hidden cannot be told.
  std::size_t last_key = no_input;  // Its index, for each sample. The new keys are written so as to end there.
  bool is_causal = false;
  std::int64_t window = 0;  // How many keys a query sees, if that is positive.
};

std::optional<AttentionInputs> inputs_of(const GridOperands& operands) {
  const Node& node = operands.node();
  if (node.is("Attention")) {
    if (node.attribute("left_window_size") || node.attribute("right_window_size")) return std::nullopt;
    AttentionInputs inputs{.past = 4, .unread = 6, .is_causal = operands.flag("is_causal")};
    (is_float(operands.facts(3).element) ? inputs.bias : inputs.padding) = 3;
    return inputs;
  }
  const bool is_one_way = operands.flag("unidirectional");
  if (node.op->type == "Attention")
    return {{.keys = 0, .padding = 3, .bias = 5, .past = 4, .unread = 6, .is_causal = is_one_way}};
  if (node.op->type == "MultiHeadAttention")
    return {{.padding = 4, .bias = 5, .past = 6, .unread = 8, .is_causal = is_one_way}};
  if (node.op->type != "GroupQueryAttention" || operands.flag("sliding_window_cache")) return std::nullopt;
  return {{.keys = node.input(1) ? 1U : 0U,
           .bias = 10,
           .past = 3,
           .unread = 16,
           .last_key = 5,
           .is_causal = operands.integer("causal") != 0,
           .window = operands.integer("local_window_size").value_or(0)}};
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

  // Where the count differs from the sizes, the node takes the cache for a buffer, and what that holds is unknown.
  std::int64_t first_key = 0;
  std::int64_t end_key = attended.keys;
  if (node.input(inputs->last_key)) {
    const Cell last = operands.grid(inputs->last_key).at(std::array<std::int64_t, 2>{0, 0});
    if (last.is_exact() && std::abs(last.value) <= Grid::most_cells) attended.stated_keys = std::lround(last.value) + 1;
    if (past == 0 && !attended.stated_keys) return unknown;
    if (past == 0) end_key = *attended.stated_keys;
    if (attended.stated_keys != attended.keys) first_key = past;
  }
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
      const std::int64_t age = query + offset - key;
      const bool is_hidden = shown.is(0) || key < first_key || key >= end_key || (inputs->is_causal && age < 0) ||
                             (inputs->window > 0 && age >= inputs->window);
      weights.push_back(is_hidden ? sum_of(score, hidden) : score);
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
