# The program as WebAssembly, for the npm package. tools/devtool/npm.py configures this build.

function(onnxlint_leave_out layer pattern)
  get_target_property(sources onnxlint_${layer} SOURCES)
  list(FILTER sources EXCLUDE REGEX "${pattern}")
  set_property(TARGET onnxlint_${layer} PROPERTY SOURCES ${sources})
endfunction()

# There are no processes, so npm/wasm does the jobs, and nothing needs libuv.
onnxlint_leave_out(workers "/worker_pool\\.cpp$")
onnxlint_leave_out(platform "/linux/|/spawn\\.cpp$")
set_property(TARGET onnxlint_server PROPERTY SOURCES npm/wasm/server/absent.cpp)
add_library(libuv::libuv INTERFACE IMPORTED)

target_compile_options(onnxlint_options INTERFACE -include${PROJECT_SOURCE_DIR}/npm/wasm/prelude.h)

# Browsers download the code, so it is built for size, but for the layers in which a large model spends its time.
add_library(onnxlint_fast_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(onnxlint_fast_headers PRIVATE onnxlint_options fmt::fmt)
target_precompile_headers(onnxlint_fast_headers PRIVATE ${onnxlint_common_headers})
target_compile_options(onnxlint_fast_headers PRIVATE -O2)
foreach(layer engine load model ops shapes structure weights)
  target_compile_options(onnxlint_${layer} PRIVATE -O2)
  set_property(TARGET onnxlint_${layer} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM onnxlint_fast_headers)
endforeach()

file(GLOB host_sources CONFIGURE_DEPENDS npm/wasm/*.cpp)
add_library(onnxlint_wasm_host OBJECT ${host_sources})
target_link_libraries(onnxlint_wasm_host PRIVATE onnxlint_workers absl::strings)
onnxlint_share_header(onnxlint_wasm_host)
target_link_options(onnxlint_wasm_host INTERFACE
  # Above this level Emscripten renames the imports, and the two scripts below could not share one module.
  -O1
  -sASSERTIONS=0
  -sMODULARIZE -sEXPORT_ES6 -sINVOKE_RUN=0 -sFORCE_FILESYSTEM -sDYNAMIC_EXECUTION=0
  -sEXPORTED_RUNTIME_METHODS=FS,ENV,HEAPU8,callMain,stackSave,stackRestore
  -sINITIAL_MEMORY=128MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  # A stack that overflows then traps, and overwrites nothing.
  -sSTACK_SIZE=8MB LINKER:--stack-first
  LINKER:--wrap=pread)

# Emscripten writes one script for the machine's own files, and one for files in memory, which names nothing of Node.js.
add_executable(onnxlint-in-memory cli/main.cpp)
target_link_libraries(onnxlint-in-memory PRIVATE onnxlint_cli onnxlint_wasm_host)
target_link_options(onnxlint-in-memory PRIVATE -sENVIRONMENT=web,worker)
set_target_properties(onnxlint-in-memory PROPERTIES OUTPUT_NAME onnxlint
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/in-memory)
target_link_libraries(onnxlint PRIVATE onnxlint_wasm_host)
target_link_options(onnxlint PRIVATE -sENVIRONMENT=node -sNODERAWFS)
