"""Installs conda-forge packages with whichever installer can be had."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from devtool.processes import ROOT, Command, DevError, capture, run, say

CHANNEL = "conda-forge"
RATTLER = "py-rattler>=0.22,<0.31"


def install(prefix: Path, packages: Sequence[str], lock: int, subdir: str = "") -> None:
    """Make a new environment at `prefix`, for this machine or for the platform that conda calls `subdir`."""
    foreign = {**os.environ, "CONDA_SUBDIR": subdir, "CONDA_OVERRIDE_WIN": "10"} if subdir else None
    for name in ("micromamba", "mamba", "conda"):
        if installer := shutil.which(name):
            options = ["--yes", "--quiet", "--override-channels", "--channel", CHANNEL]
            run([os.path.abspath(installer), "create", *options, "--prefix", prefix, *packages], foreign, lock=lock)
            return
    if subdir:
        raise DevError(f"installing for {subdir} takes micromamba, mamba or conda on PATH")
    say("none of micromamba, mamba and conda is on PATH; using py-rattler")
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
        library = Path(scratch) / "library"
        run([*_pip_install(Path(scratch)), "--quiet", "--only-binary", ":all:", "--target", library, RATTLER])
        script = ROOT / "tools" / "install_with_rattler.py"
        variables = {**os.environ, "PYTHONPATH": str(library)}
        run([sys.executable, script, prefix, CHANNEL, *packages], variables, lock=lock)


def _pip_install(scratch: Path) -> Command:
    """A `pip install` for this Python. Distributions ship pip and venv apart from it, so either may be missing."""
    if capture([sys.executable, "-m", "pip", "--version"]).returncode == 0:
        return [sys.executable, "-m", "pip", "install", "--disable-pip-version-check"]
    if capture([sys.executable, "-m", "venv", scratch / "venv"]).returncode == 0:
        return [scratch / "venv" / "bin" / "python", "-m", "pip", "install", "--disable-pip-version-check"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    if pip := shutil.which("pip3") or shutil.which("pip"):
        return [pip, "--python", sys.executable, "install", "--disable-pip-version-check"]
    raise DevError(
        f"{sys.executable} has neither pip nor a working venv with which to fetch py-rattler; "
        "install one of them (on Debian and Ubuntu: `apt install python3-venv`), or uv, or micromamba"
    )
