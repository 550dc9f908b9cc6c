#include "rules/waste/transposition.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "linter/load/packed_elements.h"
#include "linter/weights/reading.h"

namespace onnxlint::rules {
namespace {

constexpr std::size_t highest_rank = 4;

constexpr std::uint64_t spreader = 0x9e3779b97f4a7c15;

// A tied embedding has tens of millions of elements, so this is two multiplications and no library's hash.
std::uint64_t mix(std::uint64_t value, std::uint64_t key) {
  const std::uint64_t product = (value ^ key) * 0xbf58476d1ce4e5b9;
  return (product ^ (product >> 31U)) * (key | 1U);
}

template <class Word>
std::uint64_t word_at(std::string_view bytes, std::uint64_t index) {
  Word word;
  std::memcpy(&word, &bytes[index * sizeof word], sizeof word);
  return word;
}

std::uint64_t hash_elements(const Elements& elements, std::span<const std::int64_t> dims, const Strides& strides,
                            const auto& element_at) {
  const auto [first, count, bytes] = elements;
  const auto row = static_cast<std::uint64_t>(dims.back());
  const std::uint64_t step = strides.back() * spreader;
  std::uint64_t hash = 0;
  for (std::uint64_t i = 0; i < count;) {
    std::uint64_t place = 1;
    std::uint64_t rest = first + i;
    for (std::size_t axis = dims.size(); axis-- > 0; rest /= dims[axis]) place += rest % dims[axis] * strides[axis];
    std::uint64_t key = place * spreader;
    for (const std::uint64_t end = std::min(count, i + row - ((first + i) % row)); i < end; ++i, key += step) {
      hash += mix(element_at(bytes, i), key);
    }
  }
  return hash;
}

std::uint64_t hash_chunk(const Chunk& chunk, std::uint64_t bits, std::span<const std::int64_t> dims,
                         const Strides& strides) {
  const Elements elements = elements_of(chunk, bits, *element_count(dims));
  const auto hash_words = [&]<class Word>(Word /*width*/) {
    return hash_elements(elements, dims, strides,
                         [](std::string_view bytes, std::uint64_t i) { return word_at<Word>(bytes, i); });
  };
  if (bits == 8) return hash_words(std::uint8_t{});
  if (bits == 16) return hash_words(std::uint16_t{});
  if (bits == 32) return hash_words(std::uint32_t{});
  if (bits == 64) return hash_words(std::uint64_t{});
  return hash_elements(elements, dims, strides, [bits](std::string_view bytes, std::uint64_t i) -> std::uint64_t {
    if (bits < 8) return narrow_element(bytes, i, bits);
    return mix(word_at<std::uint64_t>(bytes, 2 * i), spreader) + word_at<std::uint64_t>(bytes, (2 * i) + 1);
  });
}

}  // namespace

Strides own_strides(std::span<const std::int64_t> dims) {
  Strides strides(dims.size());
  std::exclusive_scan(dims.rbegin(), dims.rend(), strides.rbegin(), std::int64_t{1}, std::multiplies());
  return strides;
}

std::vector<Strides> transpositions(std::span<const std::int64_t> from, std::span<const std::int64_t> to) {
  std::vector<Strides> all;
  if (from.size() != to.size() || from.size() > highest_rank) return all;
  const Strides target = own_strides(to);
  std::vector<std::size_t> order(from.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  while (std::ranges::next_permutation(order).found) {
    if (!std::ranges::equal(from, order, {}, {}, [&](std::size_t axis) { return to[axis]; })) continue;
    Strides& strides = all.emplace_back();
    for (const std::size_t axis : order) strides.push_back(target[axis]);
  }
  return all;
}

std::optional<std::uint64_t> hash_as_arranged(const Model& model, const Extent& extent, ElementType type,
                                              std::span<const std::int64_t> dims, const Strides& strides) {
  std::atomic<std::uint64_t> hash = 0;
  std::atomic<bool> is_read = true;
  const std::uint64_t step = piece_size_of(extent);
  read_in_parallel(model, (extent.size + step - 1) / step, extent.size, [&](std::size_t piece, TensorStream& stream) {
    const auto add = [&](const Chunk& chunk) {
      hash += hash_chunk(chunk, bits_of(type), dims, strides);
      model.progress->count_read(chunk.bytes.size());
    };
    if (!stream.read(extent, piece * step, (piece + 1) * step, add)) is_read = false;
  });
  return is_read ? std::optional(hash.load()) : std::nullopt;
}

}  // namespace onnxlint::rules
