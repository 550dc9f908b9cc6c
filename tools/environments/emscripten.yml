# The compiler of the npm package. It brings Node.js.
name: onnxlint-emscripten
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
