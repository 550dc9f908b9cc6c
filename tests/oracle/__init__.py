"""Compares onnxlint with ONNX Runtime and onnx.checker. See `python -m tests.oracle --help`."""

import sys
from pathlib import Path

# For `python -m tests.oracle`; pytest.ini does the same for the tests.
sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
