# The folders of linter/platform that are for other systems.
if(WIN32)
  set(foreign_systems "linux|macos|posix")
elseif(APPLE)
  set(foreign_systems "linux|windows")
else()
  set(foreign_systems "macos|windows")
endif()

# Every layer shares one precompiled header.
file(CONFIGURE OUTPUT generated/empty.cpp CONTENT "")
file(CONFIGURE OUTPUT generated/empty_main.cpp CONTENT "int main() {}\n")
add_library(onnxlint_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(onnxlint_headers PRIVATE onnxlint_options fmt::fmt)
target_precompile_headers(onnxlint_headers PRIVATE ${onnxlint_common_headers})
add_library(onnxlint_empty_main OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/generated/empty_main.cpp)

function(onnxlint_share_header target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM onnxlint_headers)
  endif()
endfunction()

# Compiles the files of each folder as one unit, so the headers that they share are read and instantiated once.
function(onnxlint_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ONNXLINT_UNITY} UNITY_BUILD_MODE GROUP
                                            UNITY_BUILD_RELOCATABLE ON)
  onnxlint_share_header(${target})
endfunction()

# onnxlint_layer(FOLDER [ON layer...] [WITH library...])
#
# Makes the library onnxlint_<last part of FOLDER>. It may use the layers that it stands on, and those below them.
function(onnxlint_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ON;WITH")
  cmake_path(GET folder FILENAME name)
  set(target onnxlint_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cpp)
  list(REMOVE_ITEM sources cli/main.cpp)
  list(FILTER sources EXCLUDE REGEX "^linter/platform/(${foreign_systems})/")
  list(TRANSFORM layer_ON PREPEND onnxlint_)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PUBLIC onnxlint_options fmt::fmt ${layer_ON} PRIVATE ${layer_WITH})
  onnxlint_compile_by_folder(${target})

  # The program holds every layer, so linking it proves nothing. This links all of one layer without those above it.
  if(ONNXLINT_TESTS AND NOT ONNXLINT_SANITIZE AND NOT ONNXLINT_FUZZ)
    add_executable(${name}-links-alone $<TARGET_OBJECTS:onnxlint_empty_main>)
    target_link_libraries(${name}-links-alone PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${target}>)
    target_link_options(${name}-links-alone PRIVATE LINKER:--gc-keep-exported)  # Or nothing of the layer would be left.
    set_target_properties(${name}-links-alone PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/layers)
  endif()
endfunction()
