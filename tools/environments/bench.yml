# What `./dev bench` needs.
name: onnxlint-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - numpy=2.4
  - pip
  - pip:
      - -r oracles.txt
      - -r ../../bench/requirements.txt
