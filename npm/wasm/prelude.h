#pragma once

// Every file of the WebAssembly build starts with this. It makes Emscripten's C++ library like that of the other
// builds.

#include <version>

// The iterators of these two are plain pointers elsewhere. WebAssembly passes both kinds alike.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

// xxHash would reach this inside an `extern "C"`, which it does not survive.
#include <emscripten/em_asm.h>

#include <charconv>

namespace std {

// It has these only for integers.
from_chars_result from_chars(const char* first, const char* last, float& value);
from_chars_result from_chars(const char* first, const char* last, double& value);

}  // namespace std
