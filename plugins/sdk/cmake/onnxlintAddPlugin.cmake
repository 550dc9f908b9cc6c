# onnxlint_add_plugin(NAME [SHARED_RUNTIME] SOURCES...)
#
# Builds NAME.so, or on Windows NAME.dll, which exports only its entry point. It gets its own copy of the C++ library, because onnxlint brings
# one that may be older than the compiler's. SHARED_RUNTIME uses onnxlint's instead, as a plugin must that passes C++
# objects to other shared libraries.
function(onnxlint_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "SHARED_RUNTIME" "" "")
  add_library(${name} MODULE ${plugin_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE onnxlint::sdk)
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CXX_SCAN_FOR_MODULES OFF)
  if(NOT APPLE AND NOT WIN32)
    target_link_options(${name} PRIVATE
      "SHELL:-Xlinker \"--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map\"" LINKER:--gc-sections)
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()

  target_compile_features(${name} PRIVATE cxx_std_20)
  if(plugin_SHARED_RUNTIME OR APPLE OR MSVC)
    return()
  endif()
  # Some systems install the static library separately.
  include(CheckLinkerFlag)
  set(static_runtime -static-libstdc++ -static-libgcc)
  if(MINGW)
    list(APPEND static_runtime -static)
  endif()
  check_linker_flag(CXX "${static_runtime}" ONNXLINT_HAS_STATIC_RUNTIME)
  if(ONNXLINT_HAS_STATIC_RUNTIME)
    target_link_options(${name} PRIVATE ${static_runtime})
  else()
    message(STATUS "No static C++ library: ${name} will use onnxlint's")
  endif()
endfunction()
