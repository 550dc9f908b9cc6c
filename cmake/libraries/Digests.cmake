# SHA-256 and MD5 from BoringSSL, with the processor's own instructions where it has them.
set(boringssl ${SOURCES}/grpcio/third_party/boringssl-with-bazel)
library(digests OpenSSL::Crypto ${boringssl}
  FILES crypto/crypto.cc crypto/cpu_aarch64_apple.cc crypto/cpu_aarch64_linux.cc crypto/cpu_intel.cc crypto/md5/md5.cc
        crypto/sha/sha256.cc
  ALONE .)
target_sources(digests PRIVATE digests.cc)
target_include_directories(digests PRIVATE ${boringssl} ${boringssl}/include)
target_compile_options(digests PRIVATE ${hot})
target_compile_definitions(digests PRIVATE BORINGSSL_IMPLEMENTATION)
# The assembly for Windows needs NASM. Each of the other files is empty except on its own platform.
if(WIN32 OR EMSCRIPTEN)
  target_compile_definitions(digests PRIVATE OPENSSL_NO_ASM)
else()
  file(GLOB assembly ${boringssl}/gen/bcm/sha256-armv8-*.S ${boringssl}/gen/bcm/sha256-x86_64-*.S
       ${boringssl}/gen/crypto/md5-x86_64-*.S)
  target_sources(digests PRIVATE ${assembly} ${boringssl}/crypto/thread_pthread.cc)  # The processor is examined once.
endif()
install_headers(${boringssl}/include/openssl)
