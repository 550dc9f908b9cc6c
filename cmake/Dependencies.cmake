# `./dev` builds the static libraries of cmake/libraries. Without them, the system's own are looked for.
if(onnxlint_libraries_DIR)
  find_package(onnxlint_libraries CONFIG REQUIRED)
  return()
endif()

set(oldest_libonnx 1.24)
set(setup_hint "`./dev build` fetches all that the build needs.")

# Old ONNX packages use protobuf's targets without looking for them.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE QUIET)
endif()

find_package(ONNX CONFIG QUIET)
if(NOT ONNX_FOUND)
  message(FATAL_ERROR "onnxlint needs libonnx ${oldest_libonnx} or later and protobuf, and CMake did not find them. "
                      "Point CMAKE_PREFIX_PATH at them. ${setup_hint}")
elseif(ONNX_VERSION VERSION_LESS oldest_libonnx)
  message(FATAL_ERROR "libonnx ${ONNX_VERSION} (${ONNX_DIR}) is too old for today's models: onnxlint needs "
                      "${oldest_libonnx} or later. ${setup_hint}")
endif()

find_package(fmt 10 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(CLI11 2.4 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(yaml-cpp 0.8 REQUIRED)
find_package(absl CONFIG REQUIRED)  # Protobuf loads it anyway.
find_package(utf8proc CONFIG REQUIRED)

# The packages of these two come without a CMake configuration.
find_path(libuv_headers uv.h REQUIRED)
find_library(libuv_library uv REQUIRED)
add_library(libuv::libuv UNKNOWN IMPORTED)
set_target_properties(libuv::libuv PROPERTIES IMPORTED_LOCATION ${libuv_library}
                                              INTERFACE_INCLUDE_DIRECTORIES ${libuv_headers})
find_path(utf8cpp_headers utf8/checked.h PATH_SUFFIXES utf8cpp REQUIRED)
add_library(utf8cpp INTERFACE IMPORTED)
target_include_directories(utf8cpp INTERFACE ${utf8cpp_headers})

# Loading the shared libcrypto would slow every run. From the static one the linker takes two digests and little else.
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
cmake_path(REPLACE_FILENAME OPENSSL_CRYPTO_LIBRARY libcrypto.a OUTPUT_VARIABLE static_crypto)
if(EXISTS ${static_crypto})
  set_target_properties(OpenSSL::Crypto PROPERTIES IMPORTED_LOCATION ${static_crypto})
endif()
