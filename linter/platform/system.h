#pragma once

#include <cstdint>

namespace onnxlint {

enum class System : std::uint8_t { unix_like, macos, windows };

#ifdef _WIN32
inline constexpr System this_system = System::windows;
#elif defined(__APPLE__)
inline constexpr System this_system = System::macos;
#else
inline constexpr System this_system = System::unix_like;
#endif

}  // namespace onnxlint
