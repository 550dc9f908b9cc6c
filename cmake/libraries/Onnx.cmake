find_program(protoc protoc PATHS ${TOOLS}/bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(generated ${PROJECT_BINARY_DIR}/generated)

# The release asks for protobuf's lite runtime, which cannot read JSON or text.
foreach(name onnx-ml onnx-operators-ml onnx-data)
  file(READ ${SOURCES}/onnx/onnx/${name}.proto text)
  string(REPLACE "option optimize_for = LITE_RUNTIME;" "" text "${text}")
  file(CONFIGURE OUTPUT ${generated}/onnx/${name}.proto CONTENT "@text@" @ONLY)
  if(NOT EXISTS ${generated}/onnx/${name}.pb.cc)
    execute_process(COMMAND ${protoc} --cpp_out=. onnx/${name}.proto WORKING_DIRECTORY ${generated}
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()

if(WIN32)
  # The release spells it so, and letter case counts where we compile.
  file(CONFIGURE OUTPUT ${generated}/Windows.h CONTENT "#include_next <windows.h>\n")
endif()

library(onnx ONNX::onnx ${SOURCES}/onnx/onnx
  FILES common/assertions.cc common/status.cc defs/*.cc defs/*/*.cc shape_inference/*.cc checker.cc
  EXCEPT "/tensor_util\\.cc$"
  ALONE "/(schema|tensor_proto_util)\\.cc$")
target_sources(onnx PRIVATE ${generated}/onnx/onnx-ml.pb.cc onnx_rest.cc)
set_source_files_properties(${generated}/onnx/onnx-ml.pb.cc onnx_rest.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(onnx PUBLIC ONNX_NAMESPACE=onnx ONNX_ML=1)
target_include_directories(onnx PRIVATE ${SOURCES}/onnx ${generated})
target_link_libraries(onnx PUBLIC protobuf)
install_headers(${SOURCES}/onnx/onnx)
install_headers(${generated}/onnx)
