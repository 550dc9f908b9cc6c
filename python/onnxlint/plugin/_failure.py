"""Puts a plugin's exception into words."""

from __future__ import annotations

import os
import sys


def describe(error: BaseException, frames: int) -> tuple[str, list[str]]:
    """The message, and the places of the last few `frames` of the plugin's own code."""
    import traceback

    stack = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    places = [f"at {_short(frame.filename)}:{frame.lineno}: {frame.line}".rstrip(": ") for frame in stack[-frames:]]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        text, places = error.msg, [f"at {_short(error.filename)}:{error.lineno}"]
    if isinstance(error, ImportError):
        places.append(f"the interpreter is `{sys.executable}`, and ONNXLINT_PYTHON names another")
    return f"{type(error).__name__}: {text}".removesuffix(": "), places


def _short(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)
