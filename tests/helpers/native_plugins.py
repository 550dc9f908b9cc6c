"""The native plugins that the build makes for the tests."""

from pathlib import Path

from checkout import BINARY

FOLDER = Path(BINARY).resolve().parents[1] / "plugins"
LATE_EXPORT = str(FOLDER / "late_export.so")  # No plugin, but a library to preload.
FAULTY, FUSION, LAYOUT, MENDER, NPU, POLICY, SURVEY = (
    str(FOLDER / f"{name}.so") for name in ("faulty", "fusion", "layout", "mender", "npu", "policy", "survey")
)
