"""Finds and runs the bundled program."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from onnxlint._errors import OnnxlintError


def binary_path() -> Path:
    """The program that this package drives: the bundled one, unless `ONNXLINT_BINARY` names another."""
    chosen = os.environ.get("ONNXLINT_BINARY")
    name = "onnxlint.exe" if sys.platform == "win32" else "onnxlint"
    path = Path(chosen).absolute() if chosen else Path(__file__).parent / "_bundle" / "bin" / name
    if not path.is_file():
        advice = "correct ONNXLINT_BINARY" if chosen else "install the wheel, or set ONNXLINT_BINARY"
        raise OnnxlintError(f"the onnxlint program is not at `{path}`; {advice}")
    return path


def environment() -> dict[str, str]:
    """For the program: Python plugins run on this interpreter, unless the user has named another."""
    return {**os.environ, "ONNXLINT_PYTHON": os.environ.get("ONNXLINT_PYTHON") or sys.executable or ""}


def run(arguments: Sequence[str], model: bytes | BinaryIO = b"") -> subprocess.CompletedProcess[bytes]:
    """Run the program to its end, with `model` on its standard input."""
    command = [str(binary_path()), *arguments]
    try:
        if isinstance(model, bytes):
            done = subprocess.run(command, input=model, capture_output=True, env=environment(), check=False)
        else:
            done = subprocess.run(command, stdin=model, capture_output=True, env=environment(), check=False)
    except OSError as error:
        raise OnnxlintError(f"cannot run `{command[0]}`: {error.strerror}") from error
    if done.returncode not in (0, 1, 2):
        how = f"was ended by signal {-done.returncode}" if done.returncode < 0 else f"gave code {done.returncode}"
        raise OnnxlintError(f"`{command[0]}` {how}\n{done.stderr.decode(errors='replace')}".strip())
    return done
