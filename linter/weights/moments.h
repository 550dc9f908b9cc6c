#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "linter/weights/weights.h"

namespace onnxlint {

/// Statistics of some values, which can be merged with those of others.
struct Moments {
  std::uint64_t finite = 0;
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t positive_infinities = 0;
  std::uint64_t negative_infinities = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  long double mean = 0;
  long double spread = 0;  ///< The sum of the squared distances from the mean, which may be too large for a double.

  void merge(const Moments& more);
  /// For a tensor of `count` values, which are these.
  [[nodiscard]] TensorStats stats(std::uint64_t count) const;
};

/// The type of a complex number's parts; any other type is its own.
ElementType part_type(ElementType type);

/// Of the first `count` values in `bytes`, which has the layout of `raw_data`. `type` is a number's, and not complex.
Moments measure(ElementType type, std::string_view bytes, std::size_t count);

}  // namespace onnxlint
