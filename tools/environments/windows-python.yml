# For Python plugins and the wheel under Wine. It is installed for win-64.
name: onnxlint-windows-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
