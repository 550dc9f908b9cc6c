# Any file may be a model's external data, so onnxlint gets them all, and runs even if a commit only deletes.
# `--` keeps a file whose name starts with a dash from being read as a flag. onnxlint uses all cores by itself.
- id: onnxlint
  name: onnxlint
  description: Lints ONNX models. Installs a prebuilt wheel if it is told where they are, and otherwise compiles on first use, which takes minutes.
  entry: onnxlint check --pre-commit
  args: ["--"]
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true

- id: onnxlint-system
  name: onnxlint
  description: Lints ONNX models with the onnxlint on PATH.
  entry: onnxlint check --pre-commit
  args: ["--"]
  language: system
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
