# The tools that make the wheel and the archive.
name: onnxlint-package
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf=0.19  # [linux-64]
  - python=3.11
  - python-build=1.6
  - scikit-build-core=1.1
