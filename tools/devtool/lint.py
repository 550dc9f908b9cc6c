"""`./dev lint` and `./dev format`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from devtool import environments
from devtool.clang_tidy import run_clang_tidy
from devtool.environments import Environment
from devtool.foreign_code import is_foreign
from devtool.processes import DevError, run, say
from devtool.sources import UNIT_SUFFIXES, find_sources

Tool = Callable[[Sequence[Path]], None]


def check(arguments: Sequence[str]) -> None:
    """Run every check, even after one has failed."""
    sources = find_sources(arguments)
    linters = environments.LINT.ensure()
    typed = [file for file in sources.python if file.parts[0] != "tests"]
    # In a whole run, headers are checked through the files that include them.
    tidied = sources.cpp if arguments else [file for file in sources.cpp if file.suffix in UNIT_SUFFIXES]
    checks: list[tuple[str, Tool, list[Path]]] = [
        ("clang-format", _tool(linters, "clang-format", "--dry-run", "-Werror"), sources.cpp),
        ("ruff check", _tool(linters, "ruff", "check", "--quiet"), sources.python),
        ("ruff format", _tool(linters, "ruff", "format", "--check"), sources.python),
        ("shellcheck", _tool(linters, "shellcheck"), sources.shell),
        ("mypy", partial(_run_mypy, linters), typed),
        ("clang-tidy", partial(run_clang_tidy, linters), [file for file in tidied if _is_in_gcc_build(file)]),
    ]
    failed = []
    for name, tool, files in checks:
        if files:
            say(f"{name}: {len(files)} {'file' if len(files) == 1 else 'files'}")
            try:
                tool(files)
            except DevError as error:
                say(str(error))
                failed.append(name)
    if failed:
        raise DevError(f"failed checks: {', '.join(failed)}")


def reformat(arguments: Sequence[str]) -> None:
    sources = find_sources(arguments)
    linters = environments.LINT.ensure()
    if sources.cpp:
        _tool(linters, "clang-format", "-i")(sources.cpp)
    if sources.python:
        _tool(linters, "ruff", "check", "--quiet", "--select=I", "--fix-only")(sources.python)
        _tool(linters, "ruff", "format")(sources.python)


def _is_in_gcc_build(file: Path) -> bool:
    return not is_foreign(file) and file.parts[0] != "cmake"


def _tool(linters: Environment, name: str, *options: str) -> Tool:
    return lambda files: run([linters.program(name), *options, *files], linters.variables(), stdout=sys.stdout)


def _run_mypy(linters: Environment, files: Sequence[Path]) -> None:
    python = environments.TEST.ensure().program("python")
    _tool(linters, "mypy", f"--python-executable={python}")(files)
