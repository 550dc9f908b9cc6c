# The editors that `./dev editor --e2e` tries.
name: onnxlint-editor-e2e
channels:
  - conda-forge
  - nodefaults
dependencies:
  - code-server=4.114
  - helix=25.07
  - nvim=0.12
  - tmux
