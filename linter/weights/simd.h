#pragma once

// Vector kernels are written once, for any width, in the vector extension that GCC and Clang share. At 16
// bytes they become SSE2 on x86-64 and NEON on ARM.

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <cstddef>

namespace onnxlint::simd {

template <class T, std::size_t Lanes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a dependent type.
  typedef T type __attribute__((vector_size(sizeof(T) * Lanes)));
};

template <class T, std::size_t Lanes>
using Vector = typename VectorOf<T, Lanes>::type;

#ifdef __x86_64__
/// `__builtin_cpu_supports` needs a part of the compiler's runtime that Zig lacks.
inline bool has_avx2() {
  static const bool has = [] {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0) return false;
    constexpr unsigned saves_wide_registers = 6;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & saves_wide_registers) != saves_wide_registers) return false;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_AVX2) != 0;
  }();
  return has;
}

template <class Kernel, class... Args>
[[gnu::target("avx2")]] auto run_with_avx2(Args... args) {
  return Kernel::template run<32>(args...);
}
#endif

/// Calls `Kernel::run<Bytes>` for the widest vectors that this processor has. `run` must be `always_inline`, which is
/// what compiles it for them.
template <class Kernel, class... Args>
auto run(Args... args) {
#ifdef __x86_64__
  if (has_avx2()) return run_with_avx2<Kernel>(args...);
#endif
  return Kernel::template run<16>(args...);
}

}  // namespace onnxlint::simd
