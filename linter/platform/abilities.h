#pragma once

namespace onnxlint {

/// Whether programs can be started and libraries loaded. In the npm package, which is WebAssembly, they cannot.
#ifdef __EMSCRIPTEN__
inline constexpr bool can_run_other_code = false;
#else
inline constexpr bool can_run_other_code = true;
#endif

}  // namespace onnxlint
