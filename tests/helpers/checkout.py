"""Where the checkout is, and the program under test."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.path.abspath(os.environ.get("ONNXLINT", ROOT / "build" / "bin" / "onnxlint"))
