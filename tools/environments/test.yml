# What the Python tests import. mypy reads its types from here too.
name: onnxlint-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - numpy=2.4
  - pytest=9.1
  - pytest-xdist=3
  - sarif-om=1.0.4
  - sympy=1.14
  - types-protobuf
  # The hosts and the independent parsers that reports and integrations are tested with.
  - git-lfs=3.7
  - pre-commit=4.7
  - actionlint=1.7
  - junitparser=4.0
  - markdown-it-py=4.2
  - jsonschema=4.26
  - nodejs=22  # installs the SARIF validator and Mermaid
  - strace  # [linux-64]
  - vim  # [linux-64]
  - pyyaml
  - types-pyyaml
  - pip
  - pip:
      - -r oracles.txt
      - pygls==2.1.1  # the client that drives the language server
      - cyclonedx-python-lib==11.14.0  # holds the CycloneDX schemas
