set(third_party ${SOURCES}/grpcio-tools/third_party)
set(not_library "test|benchmark|fuzz|mock|matchers|_win\\.cc")

library(absl absl::absl ${third_party}/abseil-cpp/absl
  FILES base/*.cc base/internal/*.cc container/internal/*.cc crc/*.cc crc/internal/*.cc debugging/*.cc
        debugging/internal/*.cc hash/internal/*.cc log/*.cc log/internal/*.cc numeric/*.cc
        profiling/internal/exponential_biased.cc status/*.cc status/internal/*.cc strings/*.cc strings/internal/*.cc
        strings/internal/str_format/*.cc synchronization/*.cc synchronization/internal/*.cc time/*.cc
        time/internal/cctz/src/*.cc types/*.cc
  EXCEPT "/[^/]*(${not_library}|flags|print_hash_of|gentables|failure_signal|scoped_set_env|poison|pow10|zone_lookup)[^/]*$"
  ALONE "/(utf8_for_code_point|time_zone_posix|time)\\.cc$")
# On macOS this file would ask CoreFoundation for the time zone, which nothing here needs.
set(cctz ${third_party}/abseil-cpp/absl/time/internal/cctz/src)
file(READ ${cctz}/time_zone_lookup.cc text)
string(REPLACE "defined(__APPLE__)" "0" text "${text}")
file(CONFIGURE OUTPUT time_zone_lookup.cc CONTENT "@text@" @ONLY)
target_sources(absl PRIVATE ${PROJECT_BINARY_DIR}/time_zone_lookup.cc)
target_include_directories(absl PRIVATE ${cctz})
target_include_directories(absl SYSTEM PUBLIC $<BUILD_INTERFACE:${third_party}/abseil-cpp>)
install_headers(${third_party}/abseil-cpp/absl)
foreach(part cleanup strings)
  add_library(absl_${part} INTERFACE)
  target_link_libraries(absl_${part} INTERFACE absl)
  set_target_properties(absl_${part} PROPERTIES EXPORT_NAME absl::${part})
  install(TARGETS absl_${part} EXPORT libraries)
endforeach()
if(WIN32)
  target_link_libraries(absl PUBLIC dbghelp)
endif()

set(utf8_range ${third_party}/protobuf/third_party/utf8_range)
library(protobuf protobuf::libprotobuf ${third_party}/protobuf/src/google/protobuf
  FILES *.cc io/*.cc json/*.cc json/internal/*.cc stubs/common.cc util/type_resolver_util.cc
  EXCEPT "/[^/]*(${not_library}|gzip|printer|lazy_|opt_out|service|(api|duration|empty|field_mask|struct|timestamp)\\.pb)[^/]*$"
  ALONE "(\\.pb|/dynamic_message|/extension_set_heavy|/untyped_message)\\.cc$")
target_sources(protobuf PRIVATE ${utf8_range}/utf8_range.c)
target_include_directories(protobuf SYSTEM PUBLIC $<BUILD_INTERFACE:${third_party}/protobuf/src>
                           $<BUILD_INTERFACE:${utf8_range}>)
target_link_libraries(protobuf PUBLIC absl)
install_headers(${third_party}/protobuf/src/google)
install(FILES ${utf8_range}/utf8_range.h ${utf8_range}/utf8_validity.h DESTINATION include)
