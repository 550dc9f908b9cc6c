#pragma once

// GCC defines this macro; older versions of Clang have only the feature test.
#ifdef __SANITIZE_ADDRESS__
#define ONNXLINT_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONNXLINT_ADDRESS_SANITIZER
#endif
#endif

namespace onnxlint {

#ifdef ONNXLINT_ADDRESS_SANITIZER
inline constexpr bool address_sanitizer_is_on = true;
#else
inline constexpr bool address_sanitizer_is_on = false;
#endif

}  // namespace onnxlint
