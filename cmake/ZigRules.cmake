# CMAKE_AR cannot hold a subcommand.
foreach(language C CXX ASM)
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "<CMAKE_COMMAND> -E rm -f <TARGET>" "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
endforeach()
