#pragma once

#include <cstddef>
#include <cstdint>

namespace onnxlint {

struct Xxh128 {
  std::uint64_t low;
  std::uint64_t high;
};

/// The result of `XXH3_128bits_withSeed`, sooner. Call it only on a processor with AVX2.
Xxh128 hash_with_avx2(const char* bytes, std::size_t size, std::uint64_t seed);

}  // namespace onnxlint
