#include "linter/axes/scrambles.h"

#include <algorithm>
#include <array>

#include "linter/axes/names.h"
#include "linter/axes/operands.h"
#include "linter/axes/samples.h"
#include "linter/ops/traits.h"
#include "linter/shapes/sizes.h"

namespace onnxlint::axes {
namespace {

constexpr int longest_series = 8;
constexpr std::size_t most_merges = 64;

bool keeps_order(const Node& node) {
  return node.is("Reshape") || node.is("Flatten") || node.is("Squeeze") || node.is("Unsqueeze") ||
         has_trait(node, Trait::elementwise | Trait::copies);
}

// Whether the new axes are ever used as axes. A Slice behind the Reshape makes it the shift of relative attention.
bool is_shape_used(const Value& value, int depth = 0) {
  if (value.is_output) return true;
  return std::ranges::any_of(value.uses.first(std::min<std::size_t>(value.uses.size(), 4)), [&](const Use& use) {
    const Node& node = *use.node;
    if (node.is("Reshape") || node.is("Flatten") || has_trait(node, Trait::reads_shape)) return false;
    if (node.is("Slice")) return false;
    return !keeps_order(node) || depth == longest_series / 2 || !node.output(0) ||
           is_shape_used(*node.output(0), depth + 1);
  });
}

std::vector<Expr> without_ones(Dims dims) {
  std::vector<Expr> kept = to_vector(dims);
  std::erase_if(kept, [](const Expr& size) { return size.is(1); });
  return kept;
}

std::size_t axes_sharing_symbols(Dims dims, const Expr& size) {
  const std::vector<Expr> symbols = symbols_in(size);
  return std::ranges::count_if(dims, [&](const Expr& other) {
    return std::ranges::any_of(symbols, [&](const Expr& symbol) { return mentions(other, symbol); });
  });
}

// A free size that is a whole axis on one side and part of one on the other, and yet has other sizes before it.
std::optional<Expr> displaced_free_size(Dims from, Dims to) {
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    const Expr& size = from[axis];
    if (!size.is_symbolic() || axes_sharing_symbols(from, size) != 1 || axes_sharing_symbols(to, size) != 1) continue;
    if (std::ranges::none_of(to, [&](const Expr& other) { return exact_div(other, size).is_known(); })) continue;
    // `2*seq` may be two axes that were merged, and are now parted.
    const bool is_merged =
        std::ranges::any_of(std::array{2, 3, 5, 7}, [&](int factor) { return exact_div(size, factor).is_known(); });
    if (!is_merged && !regroup(product(from.first(axis)), size, to)) return size;
  }
  return std::nullopt;
}

// Where numbers alone are regrouped, equal sizes may be chance. It takes axes that no merging and splitting yields.
std::optional<Expr> displaced_number(Dims from, Dims to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!from[i].number() || std::ranges::count_if(from, [&](const Expr& size) { return size.is(from[i]); }) != 1)
      continue;
    for (std::size_t j = 0; j < to.size(); ++j) {
      if (!to[j].is(from[i])) continue;
      const Expr before = product(from.first(i));
      const Expr after = product(to.first(j));
      const bool is_one_way = (i + 1 == from.size()) != (j + 1 == to.size());
      const Expr crossed = product(from.first(i + (j + 1 == to.size() ? 1 : 0)));
      const Expr other = product(to.first(j + (j + 1 == to.size() ? 0 : 1)));
      if (is_one_way && !before.is(after) && !exact_div(crossed, other).is_known() &&
          !exact_div(other, crossed).is_known())
        return from[i];
    }
  }
  return std::nullopt;
}

// `[batch, channels, height, width]` read as `[batch, height * width, channels]`.
bool puts_channels_last(const Value& before, Dims from, Dims to) {
  const Node* layer = before.producer;
  for (int step = 0; step < longest_series && layer && !has_trait(*layer, Trait::convolves); ++step) {
    const bool keeps_channels = has_trait(*layer, Trait::elementwise | Trait::arithmetic | Trait::per_sample);
    layer = keeps_channels && layer->input(0) ? layer->input(0)->producer : nullptr;
  }
  if (!layer || !has_trait(*layer, Trait::convolves) || !layer->op->domain.empty()) return false;
  if (from.size() < 3 || to.size() < 3 || !to.front().is(from.front()) || !to.back().is(from[1]) || from[1].is(1))
    return false;
  const Dims space = from.subspan(2);
  const bool is_ambiguous = product(space).is(1) || product(space).is(from[1]) || space.back().is(from[1]);
  return !is_ambiguous && (to.size() == 3 || std::ranges::equal(space, to.subspan(1, to.size() - 2), &Expr::is));
}

// `[batch, heads, tokens, width]` read as `[batch, tokens, heads * width]`, or the other way round.
bool regroups_heads(Dims apart, Dims joined) {
  return apart.size() == 4 && joined.size() == 3 && apart[0].is(joined[0]) && apart[2].is(joined[1]) &&
         !apart[1].is(apart[2]) && !apart[1].is(1) && !apart[2].is(1) && !apart[3].is(1);
}

bool is_product_of_activations(const Node* node, const Inference& inference) {
  return node && node->is("MatMul") && inference.of(node->input(0)).rank() == 4U &&
         inference.of(node->input(1)).rank() == 4U;
}

// Each two free axes of `apart`, in their order, that are one axis in `together`.
std::vector<std::pair<Expr, Expr>> merged_pairs(const Facts& apart, const Facts& together) {
  constexpr int most_free_axes = 6;
  const Dims from = Operands::dims_of(apart);
  const Dims to = Operands::dims_of(together);
  const auto free_axes = std::ranges::count_if(from, &Expr::is_symbolic);
  std::vector<std::pair<Expr, Expr>> pairs;
  if (free_axes <= std::ranges::count_if(to, &Expr::is_symbolic) || free_axes > most_free_axes) return pairs;
  for (std::size_t i = 0; i < from.size(); ++i) {
    for (std::size_t j = i + 1; from[i].is_symbolic() && j < from.size(); ++j) {
      const auto holds_both = [&](const Expr& size) { return exact_div(size, from[i] * from[j]).is_known(); };
      if (from[j].is_symbolic() && std::ranges::any_of(to, holds_both)) pairs.emplace_back(from[i], from[j]);
    }
  }
  return pairs;
}

}  // namespace

std::optional<Scramble> scramble_at(const Node& reshape, const Inference& inference) {
  const Value* before = reshape.input(0);
  const Value* result = reshape.output(0);
  if (!before || !result || !is_shape_used(*result)) return std::nullopt;
  for (int step = 0; step < longest_series; ++step) {
    const Node* earlier = before->producer;
    if (!earlier || !keeps_order(*earlier) || !earlier->input(0)) break;
    before = earlier->input(0);
  }
  const Dims whole_from = Operands::dims_of(inference.of(before));
  const Dims whole_to = Operands::dims_of(inference.of(result));
  const std::vector<Expr> from = without_ones(whole_from);
  const std::vector<Expr> to = without_ones(whole_to);
  // Most only merge or split the last axes.
  const std::size_t shared = std::ranges::mismatch(from, to, &Expr::is).in1 - from.begin();
  if (from.size() < shared + 2 || to.size() < shared + 2) return std::nullopt;
  if (!std::ranges::all_of(from, &Expr::is_explicit) || !product(from).is(product(to))) return std::nullopt;

  std::optional<Expr> size = displaced_free_size(from, to);
  if (!size) size = displaced_free_size(to, from);
  if (!size && puts_channels_last(*before, whole_from, whole_to)) size = whole_from[1];
  const auto multiplies = [&](const Use& use) { return is_product_of_activations(use.node, inference); };
  if (!size && regroups_heads(whole_from, whole_to) && is_product_of_activations(before->producer, inference))
    size = whole_from[2];
  if (!size && regroups_heads(whole_to, whole_from) && std::ranges::any_of(result->uses, multiplies))
    size = whole_from[1];
  if (!size) size = displaced_number(Dims(from).subspan(shared), Dims(to).subspan(shared));
  return size ? std::optional(Scramble{before, *size}) : std::nullopt;
}

bool MergeOrders::has(const Expr& outer, const Expr& inner) const {
  return std::ranges::any_of(merged_, [&](const auto& pair) { return pair.first.is(outer) && pair.second.is(inner); });
}

void MergeOrders::add(const Node& reshape, const Inference& inference) {
  for (const auto& [outer, inner] : merged_pairs(inference.of(reshape.input(0)), inference.of(reshape.output(0)))) {
    if (merged_.size() < most_merges && !has(outer, inner)) merged_.emplace_back(outer, inner);
  }
}

std::optional<Scramble> MergeOrders::swap_at(const Node& reshape, const Inference& inference) const {
  if (merged_.empty() || merged_.size() == most_merges) return std::nullopt;
  for (const auto& [outer, inner] : merged_pairs(inference.of(reshape.output(0)), inference.of(reshape.input(0)))) {
    if (!has(inner, outer) || has(outer, inner) || !is_shape_used(*reshape.output(0))) continue;
    // The batch is followed through every node, which tells more.
    if (!may_say_batch(in_words(outer)) && !may_say_batch(in_words(inner)))
      return Scramble{reshape.input(0), outer * inner};
  }
  return std::nullopt;
}

}  // namespace onnxlint::axes
