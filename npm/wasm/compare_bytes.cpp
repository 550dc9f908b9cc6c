// Takes the place of the C library's, which compares a byte at a time unless both sides are aligned. Names seldom are.

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace {

std::uint64_t word_at(const unsigned char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace

extern "C" [[clang::no_builtin("memcmp")]] int memcmp(const void* first, const void* second, std::size_t size) {
  const auto* left = static_cast<const unsigned char*>(first);
  const auto* right = static_cast<const unsigned char*>(second);
  if (size < sizeof(std::uint64_t)) {
    for (std::size_t at = 0; at < size; ++at) {
      if (left[at] != right[at]) return left[at] - right[at];
    }
    return 0;
  }
  // The last word may overlap the one before it.
  const std::size_t last = size - sizeof(std::uint64_t);
  for (std::size_t at = 0;; at = std::min(at + sizeof(std::uint64_t), last)) {
    if (const std::uint64_t difference = word_at(left + at) ^ word_at(right + at)) {
      at += __builtin_ctzll(difference) / 8;
      return left[at] - right[at];
    }
    if (at == last) return 0;
  }
}
