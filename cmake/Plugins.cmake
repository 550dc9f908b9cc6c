# What plugin authors build against, and the plugins that the tests load.

set(sdk ${PROJECT_SOURCE_DIR}/plugins/sdk)

# The build tree is laid out as an installation is, so `onnxlint cmake-dir` works in it, and the packages copy from it.
function(onnxlint_copy_folder from to)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*)
  file(REMOVE_RECURSE ${to})
  file(COPY ${from}/ DESTINATION ${to} NO_SOURCE_PERMISSIONS)
  list(TRANSFORM files PREPEND ${from}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
endfunction()

onnxlint_copy_folder(${sdk}/include/onnxlint ${PROJECT_BINARY_DIR}/include/onnxlint)
onnxlint_copy_folder(${sdk}/cmake ${PROJECT_BINARY_DIR}/share/cmake/onnxlint)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/share/cmake/onnxlint/onnxlintConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/onnxlint DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/cmake/onnxlint DESTINATION share/cmake)

if(NOT ONNXLINT_TESTS)
  return()
endif()

add_library(onnxlint_sdk INTERFACE)
target_include_directories(onnxlint_sdk INTERFACE ${sdk}/include)
add_library(onnxlint::sdk ALIAS onnxlint_sdk)
include(${sdk}/cmake/onnxlintAddPlugin.cmake)

set(plugin_folder ${PROJECT_BINARY_DIR}/plugins)
add_custom_target(test-plugins ALL)

function(onnxlint_add_test_plugin name)
  # A sanitizer has to see the C++ library's allocations.
  if(ONNXLINT_SANITIZE)
    list(APPEND ARGN SHARED_RUNTIME)
  endif()
  onnxlint_add_plugin(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE onnxlint_options)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${plugin_folder})
  add_dependencies(test-plugins ${name})
endfunction()

onnxlint_add_test_plugin(npu examples/plugins/cpp/npu.cpp)
onnxlint_add_test_plugin(fusion examples/plugins/fusion/fusion.cpp SHARED_RUNTIME)
onnxlint_add_test_plugin(mender tests/plugins/mender.cpp SHARED_RUNTIME)
onnxlint_add_test_plugin(policy bench/policy/policy.cpp)
onnxlint_add_test_plugin(survey tests/plugins/survey.cpp SHARED_RUNTIME)

# The first two show that the header is C. The C++ compiler's driver builds them, so that the project needs no other.
foreach(name faulty layout late_export)
  set(source ${PROJECT_SOURCE_DIR}/tests/plugins/${name}.c)
  add_custom_command(OUTPUT ${plugin_folder}/${name}.so
    COMMAND ${CMAKE_COMMAND} -E make_directory ${plugin_folder}
    COMMAND ${CMAKE_CXX_COMPILER} -x c -std=c99 -pedantic-errors -Wall -Wextra -fPIC -shared -Wl,--as-needed
            -I${sdk}/include ${source} -o ${plugin_folder}/${name}.so
    DEPENDS ${source} ${sdk}/include/onnxlint/plugin.h
    VERBATIM)
  target_sources(test-plugins PRIVATE ${plugin_folder}/${name}.so)
endforeach()
