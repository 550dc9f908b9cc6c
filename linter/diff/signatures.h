#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linter/diff/outline.h"

namespace onnxlint {

/// Hashes by which the items of an outline can be known again in another. Names of nodes are in none of them.
struct Signatures {
  struct Reader {
    std::uint32_t item = 0;
    std::uint64_t link = 0;  ///< Of the slot, and of the output that it reads.
  };

  /// `weight_keys` and `port_keys` are equal for counterparts. The latter are by item, and 0 but for inputs and
  /// outputs.
  Signatures(const Outline& described, std::span<const std::uint64_t> weight_keys,
             std::span<const std::uint64_t> port_keys);

  const Outline& outline;
  std::vector<std::vector<Reader>> readers;
  std::vector<std::uint64_t> kind;     ///< The operator, and the sort of graph that it lies in.
  std::vector<std::uint64_t> local;    ///< That and its settings.
  std::vector<std::uint64_t> weights;  ///< The weights that it reads; 0 for none.
  std::vector<std::uint64_t> sources;  ///< The operators that it reads.
  std::vector<std::uint64_t> past;     ///< All that leads to it. Items that agree in this compute the same.
  std::vector<std::uint64_t> future;   ///< All that it leads to.
  std::vector<std::uint64_t> nearby;   ///< The items up to two steps away.
};

}  // namespace onnxlint
