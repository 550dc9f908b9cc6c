# The library that `find_package(onnxlint COMPONENTS linter)` gives. Every build compiles and tests its interface, but
# only a package's build has the static libraries that the shared one must hide.

add_library(onnxlint_c_interface OBJECT library/c_interface.cpp)
target_link_libraries(onnxlint_c_interface PRIVATE onnxlint_library)
target_include_directories(onnxlint_c_interface PUBLIC library/include)
onnxlint_share_header(onnxlint_c_interface)

if(ONNXLINT_TESTS)
  add_executable(upload-check examples/upload_check/upload_check.cpp)
  target_link_libraries(upload-check PRIVATE onnxlint_c_interface onnxlint_options)
endif()

if(NOT ONNXLINT_LIBRARY)
  return()
endif()

add_library(onnxlint-linter SHARED)
target_link_libraries(onnxlint-linter PRIVATE onnxlint_c_interface)
target_include_directories(onnxlint-linter INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(onnxlint-linter INTERFACE cxx_std_17)
set_target_properties(onnxlint-linter PROPERTIES EXPORT_NAME linter)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The C++ library's own headers undo hidden visibility, and here a host's symbols would then replace ours.
  target_link_options(onnxlint-linter PRIVATE "LINKER:--version-script,${PROJECT_SOURCE_DIR}/library/exports.map")
endif()

install(TARGETS onnxlint-linter EXPORT linter
  LIBRARY DESTINATION lib COMPONENT linter
  ARCHIVE DESTINATION lib COMPONENT linter
  RUNTIME DESTINATION bin COMPONENT linter)
install(DIRECTORY library/include/ DESTINATION include COMPONENT linter)
install(EXPORT linter NAMESPACE onnxlint:: FILE onnxlintLinter.cmake DESTINATION share/cmake/onnxlint COMPONENT linter)
