# Gives `onnxlint_add_plugin`, and two targets: `onnxlint::sdk`, the headers, and `onnxlint::onnxlint`, the program.

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(onnxlint_FOUND FALSE)
  set(onnxlint_NOT_FOUND_MESSAGE "onnxlint's package needs CMake 3.18 or later")
  return()
endif()

if(NOT TARGET onnxlint::sdk)
  get_filename_component(_onnxlint_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(onnxlint::sdk INTERFACE IMPORTED)
  set_target_properties(onnxlint::sdk PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_onnxlint_prefix}/include")
  add_executable(onnxlint::onnxlint IMPORTED)
  set_target_properties(onnxlint::onnxlint PROPERTIES IMPORTED_LOCATION "${_onnxlint_prefix}/bin/onnxlint")
  unset(_onnxlint_prefix)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/onnxlintAddPlugin.cmake")

# The library, as `onnxlint::linter`.
include("${CMAKE_CURRENT_LIST_DIR}/onnxlintLinter.cmake" OPTIONAL)
if(onnxlint_FIND_REQUIRED_linter AND NOT TARGET onnxlint::linter)
  set(onnxlint_FOUND FALSE)
  set(onnxlint_NOT_FOUND_MESSAGE
      "This installation has no library. Put the unpacked libonnxlint-VERSION-PLATFORM on CMAKE_PREFIX_PATH.")
endif()
