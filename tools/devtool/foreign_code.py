"""Compiles the platform layer for the systems that CI does not run, so that it cannot rot."""

from __future__ import annotations

import tempfile
from pathlib import Path

from devtool import environments, libraries, platforms
from devtool.processes import ROOT, Command, run, say

LAYER = ROOT / "linter" / "platform"
FOLDERS = {platforms.WINDOWS: ("windows",), platforms.MACOS_ARM: ("posix", "macos")}
OPTIONS = ("-std=c++20", "-g0", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers", "-Werror")


def is_foreign(file: Path) -> bool:
    """Whether a file of the checkout is not compiled on Linux."""
    return any((ROOT / file).is_relative_to(LAYER / folder) for folder in ("windows", "macos"))


def compile_platform_layers() -> None:
    toolchain = environments.BUILD.ensure()
    libuv = libraries.source("uvloop", toolchain) / "vendor" / "libuv" / "include"
    includes = [f"-I{ROOT}", f"-isystem{libuv}", f"-idirafter{toolchain.root / 'include'}"]
    for platform, folders in FOLDERS.items():
        files = [file for folder in (".", *folders) for file in sorted((LAYER / folder).glob("*.cpp"))]
        say(f"compiling {len(files)} files for {platform.name}")
        with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
            unit = Path(scratch) / "platform.cpp"
            unit.write_text("".join(f'#include "{file.as_posix()}"\n' for file in files), "utf-8")
            compiler: Command = [platforms.zig_program(), "c++", "-target", platform.zig_target, *OPTIONS, *includes]
            run(
                [*compiler, "-DNOMINMAX", "-DWIN32_LEAN_AND_MEAN", "-c", unit, "-o", unit.with_suffix(".o")],
                toolchain.variables(**platforms.zig_variables()),
            )
