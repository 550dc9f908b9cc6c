#pragma once

// Elements in the layout of `raw_data`, where narrow ones share a byte and those of six bits straddle two.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "linter/load/tensor_stream.h"

namespace onnxlint {

/// How many elements an entry of `int32_data` holds: as many as fit a byte, and at least one.
inline int elements_per_entry(ElementType type) { return bits_of(type) == 0 ? 1 : std::max(1, 8 / bits_of(type)); }

/// The bits of an element that is no wider than a byte.
inline std::uint8_t narrow_element(std::string_view bytes, std::uint64_t index, std::uint64_t bits) {
  const std::uint64_t at = index * bits / 8;
  const std::uint64_t shift = index * bits % 8;
  unsigned pair = static_cast<std::uint8_t>(bytes[at]);
  if (shift + bits > 8) pair |= unsigned{static_cast<std::uint8_t>(bytes[at + 1])} << 8U;
  return pair >> shift & ((1U << bits) - 1);
}

struct Elements {
  std::uint64_t first = 0;  ///< The index in the tensor.
  std::uint64_t count = 0;
  std::string_view bytes;  ///< The first element starts at the first bit.
};

/// A chunk's share of a tensor's `total` elements: the groups that start in it, each of which fills whole bytes.
inline Elements elements_of(const Chunk& chunk, std::uint64_t bits, std::uint64_t total) {
  const std::uint64_t group_bytes = std::lcm(bits, 8) / 8;
  const auto group_from = [&](std::uint64_t offset) { return (offset + group_bytes - 1) / group_bytes * group_bytes; };
  const std::uint64_t start = group_from(chunk.offset);
  const std::uint64_t first = start * 8 / bits;
  const std::uint64_t end = std::min(total, group_from(chunk.offset + chunk.bytes.size()) * 8 / bits);
  if (first >= end) return {};
  return {.first = first, .count = end - first, .bytes = chunk.with_lookahead.substr(start - chunk.offset)};
}

}  // namespace onnxlint
