# Builds the libraries that onnxlint links, as static ones, with whatever toolchain CMake is given.
# tools/devtool/libraries.py fetches the sources. Most come without build files, and only what is used is compiled.
#
#   SOURCES  the unpacked releases of tools/environments/sources.txt, each in a folder of its name
#   TOOLS    the environment of environment.yml, for protoc and the libraries that are all headers
cmake_minimum_required(VERSION 3.24)
project(onnxlint_libraries LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_INSTALL_MESSAGE NEVER)
add_compile_options(-w -ffunction-sections -fdata-sections)
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>)
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
# For what weights and messages pass through. The rest runs so briefly that its build time matters more.
set(hot -O2)

# library(NAME EXPORTED_AS FOLDER [FILES glob...] [EXCEPT regex] [ALONE regex])
#
# Compiles the files in batches, but for those that ALONE matches, whose private names clash with others.
function(library name exported_as folder)
  cmake_parse_arguments(PARSE_ARGV 3 its "" "EXCEPT;ALONE" "FILES")
  list(TRANSFORM its_FILES PREPEND ${folder}/)
  file(GLOB files ${its_FILES})
  if(its_EXCEPT)
    list(FILTER files EXCLUDE REGEX "${its_EXCEPT}")
  endif()
  add_library(${name} STATIC ${files})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported_as} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  if(its_ALONE)
    list(FILTER files INCLUDE REGEX "${its_ALONE}")
    set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  install(TARGETS ${name} EXPORT libraries ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
endfunction()

function(install_headers folder)
  install(DIRECTORY ${folder} DESTINATION include FILES_MATCHING PATTERN *.h PATTERN *.hpp PATTERN *.inc PATTERN *.inl)
endfunction()

include(Protobuf.cmake)
include(Onnx.cmake)
include(Small.cmake)
include(Digests.cmake)
if(NOT EMSCRIPTEN)
  include(Libuv.cmake)
endif()

install(EXPORT libraries DESTINATION lib/cmake/onnxlint_libraries FILE onnxlint_librariesConfig.cmake)
