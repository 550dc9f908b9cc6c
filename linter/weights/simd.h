#pragma once

// Vector kernels are written once, for any width, in the vector extension that GCC and Clang share.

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
  if (__builtin_cpu_supports("avx2")) return run_with_avx2<Kernel>(args...);
#endif
  return Kernel::template run<16>(args...);
}

}  // namespace onnxlint::simd
