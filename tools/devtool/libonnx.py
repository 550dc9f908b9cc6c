"""The release of ONNX that the build and the tests use. conda-forge's is some releases behind."""

from __future__ import annotations

import hashlib
import re
import tempfile
from pathlib import Path

from devtool.environments import Environment
from devtool.processes import ROOT

PIN = ROOT / "tools" / "environments" / "libonnx.txt"
ORACLES = PIN.with_name("oracles.txt")


def pin(version: str, toolchain: Environment) -> None:
    """Make the build and the tests use another release. Nothing changes unless it can be fetched."""
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
        toolchain.pip(["download", "--no-deps", "--no-binary", "onnx", "--dest", scratch, f"onnx=={version}"])
        archive = next(Path(scratch).glob("onnx-*.tar.gz"))
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    requirement = "onnx==" + archive.name.removeprefix("onnx-").removesuffix(".tar.gz")
    for file, line in ((PIN, f"{requirement} --hash=sha256:{digest}"), (ORACLES, requirement)):
        file.write_text(re.sub(r"^onnx==.*", line, file.read_text("utf-8"), flags=re.MULTILINE), "utf-8")
