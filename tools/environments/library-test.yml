# What `./dev library --test` tries the library with. Its libonnx is on purpose another release than ours.
name: onnxlint-library-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytest=9.1
  - libonnx=1.22
