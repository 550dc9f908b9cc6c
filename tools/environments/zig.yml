# The compiler of the packages for every platform. Zig's own wheel brings Clang, libc++ and each system's interfaces.
name: onnxlint-zig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - ziglang==0.15.2
