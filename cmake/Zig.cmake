# A toolchain file. Zig brings Clang, libc++ and the system libraries' interfaces for every platform.
# `./dev` sets ZIG to the program, ZIG_TARGET, CMAKE_SYSTEM_NAME and CMAKE_SYSTEM_PROCESSOR.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_ASM_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
set(CMAKE_INSTALL_NAME_TOOL unused)
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_ID_FLAGS_ALWAYS -c)  # Linking would build a libc++ that nothing uses.
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined")
endforeach()
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/ZigRules.cmake)
