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

# V8 compiles a function whole when it is first called, and LLVM inlines nearly any function that has one caller, even
# one that words a rare finding. That bonus is a constant, so all other costs and thresholds are made 20 times larger.
set(costs -inline-instr-cost=100 -inline-call-penalty=500)
set(hot_thresholds -inline-threshold=5000 -inlinehint-threshold=6500)
list(TRANSFORM costs PREPEND -mllvm=)
list(TRANSFORM hot_thresholds PREPEND -mllvm=)
target_compile_options(onnxlint_options INTERFACE ${costs})

# Browsers download the code, so it is built for size, but for the files in which a large model spends its time.
set(hot_sources
  "linter/(engine|load|model|ops|shapes|shapes/symbolic|shapes/operators|structure|weights)/[^/]*"
  "linter/analysis/(baked_inputs|softmax_axes)"
  "linter/axes/(axis_flow|axis_rules|operands|step)"
  "linter/platform/byte_source"
  "linter/text/(characters|secrets)"
  "rules/numerics/double_activation"
  "rules/security/content/(contents|field_place)"
  "rules/validity/(duplicate_node_name|unsorted_nodes)")
list(JOIN hot_sources "|" hot_pattern)
add_library(onnxlint_hot OBJECT)
foreach(layer analysis axes engine load model ops platform rules shapes structure text weights)
  get_target_property(sources onnxlint_${layer} SOURCES)
  list(FILTER sources INCLUDE REGEX "^(${hot_pattern})\\.cpp$")
  target_sources(onnxlint_hot PRIVATE ${sources})
  target_include_directories(onnxlint_hot PRIVATE $<TARGET_PROPERTY:onnxlint_${layer},INCLUDE_DIRECTORIES>)
  target_compile_definitions(onnxlint_hot PRIVATE $<TARGET_PROPERTY:onnxlint_${layer},COMPILE_DEFINITIONS>)
  onnxlint_leave_out(${layer} "^(${hot_pattern})\\.cpp$")
  target_sources(onnxlint_${layer} PRIVATE ${PROJECT_BINARY_DIR}/generated/empty.cpp)
endforeach()
target_link_libraries(onnxlint_hot PRIVATE onnxlint_options fmt::fmt)
target_compile_options(onnxlint_hot PRIVATE -O3 -flto=thin ${hot_thresholds})
target_precompile_headers(onnxlint_hot PRIVATE ${onnxlint_common_headers})
set_target_properties(onnxlint_hot PROPERTIES UNITY_BUILD ${ONNXLINT_UNITY} UNITY_BUILD_MODE GROUP
                                              UNITY_BUILD_RELOCATABLE ON)

file(GLOB host_sources CONFIGURE_DEPENDS npm/wasm/*.cpp)
add_library(onnxlint_wasm_host OBJECT ${host_sources})
target_link_libraries(onnxlint_wasm_host PRIVATE onnxlint_workers absl::strings)
target_compile_options(onnxlint_wasm_host PRIVATE -O2)
list(JOIN costs "," link_costs)
list(JOIN hot_thresholds "," link_thresholds)
target_link_options(onnxlint_wasm_host INTERFACE
  # Above this level Emscripten renames the imports, and the two scripts below could not share one module.
  -O1
  -sASSERTIONS=0
  -sMODULARIZE -sINVOKE_RUN=0 -sFORCE_FILESYSTEM -sDYNAMIC_EXECUTION=0
  -sEXPORTED_RUNTIME_METHODS=FS,ENV,HEAPU8,callMain,stackSave,stackRestore
  -sINITIAL_MEMORY=128MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  # A stack that overflows then traps, and overwrites nothing.
  -sSTACK_SIZE=8MB LINKER:--stack-first
  # The hot files are optimized together. The second script's link finds that work in the cache.
  LINKER:--lto-O3,-mllvm=-import-instr-limit=300,${link_costs},${link_thresholds}
  LINKER:--thinlto-cache-dir=${PROJECT_BINARY_DIR}/link-cache
  LINKER:--wrap=pread)

# Emscripten writes one script for the machine's own files, and one for files in memory, which names nothing of Node.js.
# Objects come before libraries, so an inline function that both have is linked in its fast form.
add_executable(onnxlint-in-memory cli/main.cpp)
target_link_libraries(onnxlint-in-memory PRIVATE onnxlint_cli onnxlint_hot onnxlint_wasm_host)
target_link_options(onnxlint-in-memory PRIVATE -sENVIRONMENT=web,worker -sEXPORT_ES6)
set_target_properties(onnxlint-in-memory PROPERTIES OUTPUT_NAME onnxlint
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/in-memory)
target_link_libraries(onnxlint PRIVATE onnxlint_hot onnxlint_wasm_host)
target_link_options(onnxlint PRIVATE -sENVIRONMENT=node -sNODERAWFS)
