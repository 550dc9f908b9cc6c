# The C library that the x86-64 packages must run on.
name: onnxlint-oldest-glibc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64=2.28
