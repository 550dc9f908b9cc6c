add_library(onnxlint_options INTERFACE)

# Descriptors use designated initializers and leave the other fields at their defaults.
target_compile_options(onnxlint_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(ONNXLINT_WERROR)
  target_compile_options(onnxlint_options INTERFACE -Werror)
endif()

# GCC otherwise spends a tenth of its time collecting garbage.
target_compile_options(onnxlint_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)

if(ONNXLINT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(onnxlint_options INTERFACE ${sanitizers} -O0 -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(onnxlint_options INTERFACE ${sanitizers})
else()
  # -O3 compiles slower and runs no faster.
  target_compile_options(onnxlint_options INTERFACE $<$<CONFIG:Release>:-O2>)
endif()
if(ONNXLINT_FUZZ)
  target_compile_options(onnxlint_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
target_link_options(onnxlint_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:LINKER:--as-needed>)  # Zig refuses it.
if(onnxlint_libraries_DIR AND NOT WIN32 AND NOT EMSCRIPTEN)
  # Code of BoringSSL that nothing calls refers to parts that are not built.
  target_link_options(onnxlint_options INTERFACE -Wl,$<IF:$<BOOL:${APPLE}>,-dead_strip,--gc-sections>)
endif()

# ARM would otherwise fuse a product with a sum and take `char` as unsigned, and so report other numbers.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(onnxlint_options INTERFACE -ffp-contract=off -fsigned-char)
endif()
if(WIN32)
  target_compile_definitions(onnxlint_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
  target_link_options(onnxlint_options INTERFACE LINKER:--stack,8388608)  # As elsewhere. The usual one is 1 MiB.
endif()

set(onnxlint_common_headers
  <algorithm> <array> <charconv> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <memory_resource>
  <numeric> <optional> <ranges> <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h>)
