# The toolchain and the libraries, and nothing else, so that a first `./dev run` is quick.
# Away from x86-64 Linux, Zig compiles, and what is marked [linux-64] is left out.
name: onnxlint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0  # [linux-64]
  - gxx=15  # [linux-64]
  - cmake=4.4
  - ninja=1.13
  - nodejs=22  # bundles the viewer's page
  - ccache=4.14
  - python=3.11  # fetches and builds libonnx, whose release is in tools/environments/libonnx.txt
  - pip
  - libprotobuf=7.35  # its protoc must be that of tools/environments/sources.txt
  - fmt=12.2
  - tomlplusplus=3.3
  - cli11=2.7
  - nlohmann_json=3.12
  - catch2=3.16  # [linux-64]
  - xxhash=0.8
  - libutf8proc=2.11  # [linux-64]
  - libuv=1.52  # [linux-64]
  - utfcpp=4.09
  - yaml-cpp=0.8
  - libopenssl-static=3.6  # [linux-64]
