cmake_minimum_required(VERSION 3.24)
file(STRINGS VERSION version LIMIT_COUNT 1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
project(onnxlint VERSION ${version} LANGUAGES CXX)

option(ONNXLINT_TESTS "Build the unit tests (needs Catch2 3)" ON)
option(ONNXLINT_WERROR "Treat compiler warnings as errors" OFF)
option(ONNXLINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ONNXLINT_FUZZ "Build onnxlint-fuzz (needs Clang and libFuzzer)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/CompilerOptions.cmake)
include(cmake/SchemaTable.cmake)
onnxlint_write_schema_table(${PROJECT_BINARY_DIR}/generated/schema_table.inc)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS linter/*.cpp rules/*.cpp reporters/*.cpp views/*.cpp cli/*.cpp
     plugins/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/plugins/(sdk|templates)/")
list(REMOVE_ITEM core_sources ${PROJECT_SOURCE_DIR}/cli/main.cpp)
add_library(onnxlint_core STATIC ${core_sources})
target_include_directories(onnxlint_core PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(onnxlint_core PUBLIC
  onnxlint_options fmt::fmt ONNX::onnx protobuf::libprotobuf tomlplusplus::tomlplusplus CLI11::CLI11
  nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
target_compile_definitions(onnxlint_core PUBLIC ONNXLINT_VERSION="${PROJECT_VERSION}")
target_precompile_headers(onnxlint_core PRIVATE ${onnxlint_common_headers})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(linter/analysis/weights/avx2_hash.cpp PROPERTIES
    COMPILE_OPTIONS -mavx2 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(onnxlint cli/main.cpp)
target_link_libraries(onnxlint PRIVATE onnxlint_core)
install(TARGETS onnxlint)

include(cmake/Plugins.cmake)
include(cmake/Targets.cmake)
include(cmake/PythonRuntime.cmake)
include(cmake/Audit.cmake)

if(ONNXLINT_TESTS)
  add_library(onnxlint_fuzz_targets STATIC tests/fuzz/targets.cpp tests/fuzz/libfuzzer_entry.cpp)
  target_link_libraries(onnxlint_fuzz_targets PUBLIC onnxlint_core)
  if(ONNXLINT_FUZZ)
    add_executable(onnxlint-fuzz tests/fuzz/libfuzzer_entry.cpp)
    target_link_libraries(onnxlint-fuzz PRIVATE onnxlint_fuzz_targets -fsanitize=fuzzer)
  endif()

  find_package(Catch2 3 REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
  add_executable(onnxlint-tests ${test_sources})
  target_link_libraries(onnxlint-tests PRIVATE onnxlint_fuzz_targets Catch2::Catch2WithMain)
  # On these files alone, so that checkouts share the others' compilations.
  set_source_files_properties(tests/unit/rule_fixtures_test.cpp tests/unit/fuzz_replay_test.cpp PROPERTIES
    COMPILE_DEFINITIONS ONNXLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_precompile_headers(onnxlint-tests PRIVATE ${onnxlint_common_headers} <catch2/catch_test_macros.hpp>)
  enable_testing()
  add_test(NAME unit COMMAND onnxlint-tests)
endif()
