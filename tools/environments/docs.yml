# What `./dev docs` needs to make the manual's site.
name: onnxlint-docs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - sphinx=9.1
  - myst-parser=5
  - pip
  - pip:
      - furo==2025.12.19
