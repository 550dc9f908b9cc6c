#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "linter/sizes/size_set.h"

namespace onnxlint {

/// A set of sizes as a person would state it: a regular part, and the few smaller sizes that also belong.
struct SizeLaw {
  /// The set must not be empty.
  explicit SizeLaw(const SizeSet& sizes);

  std::int64_t least = 1;
  std::optional<std::int64_t> most;
  std::int64_t step = 1;
  std::vector<std::int64_t> remainders;  ///< Of the members, divided by `step`.
  SizeSet others;                        ///< Below `least`. They mostly run because a size of 1 broadcasts.
};

/// What follows "must be": "a multiple of 32, and at least 32", "at most 512", "77 (or 1)".
std::string in_words(const SizeLaw& law);

}  // namespace onnxlint
