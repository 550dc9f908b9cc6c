#pragma once

// Small questions about sizes, and lists of them, that many rules ask.

#include <algorithm>
#include <initializer_list>
#include <span>
#include <vector>

#include "linter/shapes/facts.h"

namespace onnxlint {

/// `count` unknown sizes.
inline std::vector<Expr> unknown_dims(std::size_t count) { return std::vector<Expr>(count); }
inline std::vector<Expr> to_vector(Dims dims) { return {dims.begin(), dims.end()}; }

inline std::vector<Expr> concatenated(std::initializer_list<Dims> parts) {
  std::vector<Expr> dims;
  for (const Dims part : parts) dims.insert(dims.end(), part.begin(), part.end());
  return dims;
}
/// With one more axis, which is `axis` of the result.
inline std::vector<Expr> with_axis(Dims dims, std::size_t axis, const Expr& size) {
  return concatenated({dims.first(axis), Dims(&size, 1), dims.subspan(axis)});
}

/// Whether one of them is certain to be below 0.
inline bool has_negative(Dims sizes) {
  return std::ranges::any_of(sizes, [](const Expr& size) { return is_at_most(size, -1); });
}

/// Whether the ranks differ, or two numbers on one axis.
inline bool has_other_numbers(std::span<const Dim> declared, Dims sizes) {
  return !std::ranges::equal(declared, sizes, [](const Dim& dim, const Expr& size) {
    return !dim.is_fixed() || !size.number() || size.is(*dim.size);
  });
}

/// Unknown unless the division is certain to leave no remainder.
inline Expr exact_div(const Expr& a, const Expr& b) {
  const Expr quotient = floor_div(a, b);
  return (quotient * b).is(a) ? quotient : Expr();
}

}  // namespace onnxlint
