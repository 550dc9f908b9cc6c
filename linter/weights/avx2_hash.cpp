// xxHash picks its vectors by the compiler's flags, so CMake compiles this file alone for AVX2. It must use no inline
// function that other files share: the linker might give them this file's copy.

#include "linter/weights/avx2_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace onnxlint {

Xxh128 hash_with_avx2(const char* bytes, std::size_t size, std::uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
  return {.low = hash.low64, .high = hash.high64};
}

}  // namespace onnxlint
