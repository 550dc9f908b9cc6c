"""Runs a plugin's module, whose decorators register its rules."""

from __future__ import annotations

import os
import sys
from types import ModuleType

from onnxlint.plugin._operators import declared
from onnxlint.plugin._rules import registered

ENTRY_POINTS = "onnxlint.plugins"


class LoadError(Exception):
    """Says all that there is to say."""


def load_plugin(location: str) -> None:
    """`location` is the absolute path of a file, or the name of an entry point."""
    load = _load_file if os.path.isabs(location) else _load_entry_point
    load(location)
    if not registered and not declared:
        raise LoadError("it has no rules; make one with `@node_rule`, `@pattern_rule`, `@graph_rule` or `@model_rule`")


def _load_file(path: str) -> None:
    folder, file_name = os.path.split(path)
    sys.path.append(folder)  # Last, so that a neighbour called `types.py` breaks nothing.
    name = os.path.splitext(file_name)[0]
    module = ModuleType(f"{name}_plugin" if name in sys.modules else name)
    module.__file__ = path
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        source = file.read()
    is_wide = source.startswith((b"\xff\xfe", b"\xfe\xff"))
    exec(compile(source.decode("utf-16") if is_wide else source, path, "exec", dont_inherit=True), module.__dict__)


def _load_entry_point(name: str) -> None:
    from importlib.metadata import distributions

    offered = [point for package in distributions() for point in package.entry_points if point.group == ENTRY_POINTS]
    for point in offered:
        if point.name == name:
            point.load()
            return
    names = ", ".join(sorted({f"`{point.name}`" for point in offered}))
    raise LoadError(
        f"no package of `{sys.executable}` offers a plugin of that name"
        + (f", only {names}" if names else "")
        + f"; if it is a program, write `./{name}`"
    )
