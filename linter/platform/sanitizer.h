#pragma once

// GCC defines this macro; older versions of Clang have only the feature test.
#ifdef __SANITIZE_ADDRESS__
#define ONNXLINT_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONNXLINT_ADDRESS_SANITIZER
#endif
#endif

#include <cstdlib>

#ifdef ONNXLINT_ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

namespace onnxlint {

#ifdef ONNXLINT_ADDRESS_SANITIZER
inline constexpr bool address_sanitizer_is_on = true;
#else
inline constexpr bool address_sanitizer_is_on = false;
#endif

/// Ends the process without tearing down libonnx and protobuf, but with LeakSanitizer's check. Flushes nothing.
[[noreturn]] inline void exit_quickly(int code) {
#ifdef ONNXLINT_ADDRESS_SANITIZER
  __lsan_do_leak_check();
#endif
  std::_Exit(code);
}

}  // namespace onnxlint
