// Operators without multiply-accumulates, whose work follows the number of elements.

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "linter/cost/work.h"

namespace onnxlint {
namespace {

constexpr std::int64_t interpolating_operations = 8;

// The usual figure for a fast Fourier transform of n points is 5 n log2(n). No formula can hold the logarithm.
Work fourier_transforms(const Amount& count, const Expr& points) {
  if (points.number().value_or(0) < 1) return operations(Amount::unknown());
  const auto levels = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(*points.number() - 1)));
  return operations(count * points * levels * 5);
}

}  // namespace

Work work::nothing(Call& /*call*/) { return {}; }

Work work::per_result(Call& call) { return operations(elements_of(call.out(0))); }

Work work::per_operand(Call& call) { return operations(elements_of(call.in(0))); }

Work work::per_further_input(Call& call) { return per_result(call) * (std::ssize(call.node().inputs) - 1); }

Work work::scale_and_shift(Call& call) { return per_result(call) * 2; }

Work work::normalization(Call& call) { return per_result(call) * normalizing_operations; }

Work work::softmax_loss(Call& call) { return per_operand(call) * normalizing_operations; }

Work work::pooling(Call& call) {
  Amount window = 1;
  for (const std::int64_t size : call.items<std::int64_t>("kernel_shape")) window = window * size;
  return per_result(call) * window;
}

Work work::interpolation(Call& call) {
  return call.string("mode") == "nearest" ? Work() : per_result(call) * interpolating_operations;
}

Work work::elimination(Call& call) { return per_operand(call) * call.dim(0, -1); }

Work work::fourier(Call& call) {
  const Expr given = call.has(2) ? call.scalar(2) : call.integer("axis", -2);
  const auto rank = static_cast<std::int64_t>(call.in(0).rank().value_or(0));
  if (!given.number() || !call.out(0).rank()) return operations(Amount::unknown());
  const std::int64_t axis = *given.number() + (*given.number() < 0 ? rank : 0);
  Amount signals = 1;
  for (std::int64_t other = 0; other + 1 < rank; ++other) {
    if (other != axis) signals = signals * call.dim(0, other);
  }
  return fourier_transforms(signals, call.has(1) ? call.scalar(1) : call.dim(0, axis));
}

Work work::short_time_fourier(Call& call) {
  if (call.out(0).rank() != 4U) return operations(Amount::unknown());
  return fourier_transforms(volume(call.out(0).shape->first(2)), call.has(3) ? call.scalar(3) : call.dim(2, 0));
}

// A sample takes one path through each tree, and which one depends on the data. The trees are taken to be balanced.
Work work::trees(Call& call) {
  const std::span<const std::int64_t> ids = call.items<std::int64_t>("nodes_treeids");
  const std::size_t trees = std::set(ids.begin(), ids.end()).size() + call.items<std::int64_t>("tree_roots").size();
  const std::size_t nodes = call.items<std::int64_t>("nodes_featureids").size();
  const auto steps = static_cast<std::int64_t>(trees * std::bit_width(nodes / std::max<std::size_t>(trees, 1)));
  return operations(Amount(call.in(0).rank() == 1U ? 1 : call.dim(0, 0)) * steps);
}

}  // namespace onnxlint
