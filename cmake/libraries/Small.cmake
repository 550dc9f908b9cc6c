set(written ${PROJECT_BINARY_DIR}/written)

# These are the same on every platform. They are copied, since the rest of that folder is for this machine alone.
set(headers ${PROJECT_BINARY_DIR}/headers)
foreach(name CLI fmt nlohmann toml++ utf8 utf8.h xxhash.h)
  file(COPY ${TOOLS}/include/${name} DESTINATION ${headers})
endforeach()
install(DIRECTORY ${headers}/ DESTINATION include)
foreach(exported_as CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus utf8cpp)
  string(MAKE_C_IDENTIFIER ${exported_as} name)
  add_library(${name} INTERFACE)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported_as})
  install(TARGETS ${name} EXPORT libraries INCLUDES DESTINATION include)
endforeach()

library(fmt fmt::fmt ${PROJECT_SOURCE_DIR} FILES fmt.cc)
target_include_directories(fmt PRIVATE ${headers})
target_compile_options(fmt PRIVATE ${hot})

# This copy of utf8proc lies in a namespace.
set(utf8proc ${SOURCES}/duckdb/external/duckdb/third_party/utf8proc)
library(utf8proc utf8proc::utf8proc ${utf8proc} FILES utf8proc.cpp)
target_include_directories(utf8proc PRIVATE ${utf8proc}/include)
file(CONFIGURE OUTPUT ${written}/utf8proc.h CONTENT "#include <utf8proc.hpp>\nusing namespace duckdb;\n")
install(FILES ${written}/utf8proc.h ${utf8proc}/include/utf8proc.hpp DESTINATION include)

set(yaml_cpp ${SOURCES}/cantera/ext/yaml-cpp)
library(yaml yaml-cpp::yaml-cpp ${yaml_cpp} FILES *.cpp)
target_compile_definitions(yaml PUBLIC YAML_CPP_STATIC_DEFINE)
target_include_directories(yaml PRIVATE ${yaml_cpp})
install_headers(${yaml_cpp}/yaml-cpp)
