#pragma once

// What rules and analyses may assume of an operator. operators.inc gives each operator its traits.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "linter/model/graph.h"

namespace onnxlint {

/// A set of bits. "It" is the first input, unless more is said.
enum class Trait : std::uint64_t {
  none = 0,

  // Where the elements of the result come from.
  elementwise = 1ULL << 0U,  ///< Each from the same place in it. The other inputs are settings.
  broadcasts = 1ULL << 1U,   ///< Each from the same place in every input, after broadcasting.
  copies = 1ULL << 2U,       ///< The result is its equal.
  rearranges = 1ULL << 3U,   ///< All of its elements and no others, in some arrangement.
  casts = 1ULL << 4U,
  selects = 1ULL << 5U,       ///< Some of its elements.
  looks_up = 1ULL << 6U,      ///< Those at the indices in the second input.
  fills = 1ULL << 7U,         ///< Puts given values in chosen places, and computes nothing with them.
  resizes = 1ULL << 8U,       ///< Interpolates to a size that the other inputs give.
  reduces = 1ULL << 9U,       ///< Whole axes become one element.
  pools = 1ULL << 10U,        ///< Slides a window over the axes after the batch and the channels.
  reads_shape = 1ULL << 11U,  ///< Reads nothing but its shape and type.
  random = 1ULL << 12U,       ///< By its nature. Dropout draws only when training.
  quantizes = 1ULL << 13U,    ///< By the scale in the second input.
  dequantizes = 1ULL << 14U,  ///< Likewise.
  unpacks = 1ULL << 15U,      ///< Reads numbers out of packed bytes.

  // Parts of a network.
  layer = 1ULL << 16U,  ///< Sums products of its inputs, and so is a learned layer if one of them is stored.
  convolves = 1ULL << 17U,
  matrix_product = 1ULL << 18U,  ///< It is the left factor.
  adds_bias = 1ULL << 19U,       ///< The third input is added to the product of the first two.
  recurrent = 1ULL << 20U,       ///< Has the inputs and the `layout` of the standard's recurrent layers.
  predicts = 1ULL << 21U,        ///< A classical model, with its parameters in attributes.
  normalizes = 1ULL << 22U,
  attends = 1ULL << 23U,
  softmax = 1ULL << 24U,  ///< Or one of its variants, which treat `axis` alike.

  // Which of its axes the work spans.
  per_sample = 1ULL << 25U,  ///< At inference, any but the first.
  along_axis = 1ULL << 26U,  ///< Only `axis`.
  from_axis = 1ULL << 27U,   ///< `axis` and all after it.

  // What becomes of numbers.
  arithmetic = 1ULL << 28U,  ///< Sums, products and powers, element by element.
  orders = 1ULL << 29U,      ///< Says whether one number is above another.
  tests = 1ULL << 30U,       ///< Says whether a number is a particular one.
  clamps = 1ULL << 31U,
  linear = 1ULL << 32U,          ///< Sums its elements with weights that are neither learned nor negative.
  self_gated = 1ULL << 33U,      ///< `x * f(x)`, which is NaN at minus infinity.
  keeps_nan = 1ULL << 34U,       ///< A function that gives NaN for NaN.
  takes_infinity = 1ULL << 35U,  ///< Ranks or saturates, so an infinity is a usual way to say "never" or "always".
};

constexpr Trait operator|(Trait a, Trait b) {
  return static_cast<Trait>(static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b));
}

/// Searches the table, and notes the row and the traits in `op`.
void look_up_row(const Operator& op);
constexpr std::uint16_t no_row = UINT16_MAX;

/// Its index among the rows of operators.inc. Absent for a custom operator or a model's function.
inline std::optional<std::size_t> operator_row(const Operator& op) {
  if (!op.row) look_up_row(op);
  return op.row == no_row ? std::nullopt : op.row;
}

/// The qualified names of all rows.
std::vector<std::string_view> operators_in_table();
/// Those of the rows that have any of the traits, as `Rule::operators` takes them.
std::vector<std::string_view> operators_with(Trait traits);

/// Whether it has any of the traits. The table is searched once for each operator of a model.
inline bool has_trait(const Operator& op, Trait traits) {
  if (!op.row) look_up_row(op);
  return (op.traits & static_cast<std::uint64_t>(traits)) != 0;
}
inline bool has_trait(const Node& node, Trait traits) { return has_trait(*node.op, traits); }

inline bool is_random(const Node& node) { return has_trait(node, Trait::random); }

/// Whether the node reads nothing but the shape or type of its input at `index`.
inline bool ignores_elements(const Node& node, std::size_t index) {
  return has_trait(node, index == 0 ? Trait::reads_shape : Trait::casts);
}

}  // namespace onnxlint
