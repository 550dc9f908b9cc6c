// Takes the place of the C library's, which compares a byte at a time unless both sides are aligned. Names seldom are.

#include <cstdint>
#include <cstring>

extern "C" [[clang::no_builtin("memcmp")]] int memcmp(const void* first, const void* second, std::size_t size) {
  const auto* left = static_cast<const unsigned char*>(first);
  const auto* right = static_cast<const unsigned char*>(second);
  for (std::uint64_t a = 0, b = 0; size >= sizeof a; left += sizeof a, right += sizeof a, size -= sizeof a) {
    std::memcpy(&a, left, sizeof a);
    std::memcpy(&b, right, sizeof b);
    if (const std::uint64_t difference = a ^ b) {
      const int at = __builtin_ctzll(difference) / 8;
      return left[at] - right[at];
    }
  }
  for (; size > 0; ++left, ++right, --size) {
    if (*left != *right) return *left - *right;
  }
  return 0;
}
