"""The platforms that packages are made for, and the toolchain that compiles for all of them."""

from __future__ import annotations

import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

from devtool import environments
from devtool.environments import Recipe
from devtool.processes import ROOT, DevError

ZIG = Recipe("zig", ROOT / "tools" / "environments" / "zig.yml")


@dataclass(frozen=True)
class Platform:
    name: str  # The tag of its wheel.
    system: str  # As CMake calls it.
    processor: str
    zig_target: str

    @property
    def program_suffix(self) -> str:
        return ".exe" if self.system == "Windows" else ""

    def cmake_options(self) -> list[str]:
        return [
            f"-DCMAKE_TOOLCHAIN_FILE={(ROOT / 'cmake' / 'Zig.cmake').as_posix()}",
            f"-DZIG={zig_program().as_posix()}",
            f"-DZIG_TARGET={self.zig_target}",
            f"-DCMAKE_SYSTEM_NAME={self.system}",
            f"-DCMAKE_SYSTEM_PROCESSOR={self.processor}",
        ]


LINUX_X86 = Platform("manylinux_2_28_x86_64", "Linux", "x86_64", "x86_64-linux-gnu.2.28")
LINUX_ARM = Platform("manylinux_2_28_aarch64", "Linux", "aarch64", "aarch64-linux-gnu.2.28")
WINDOWS = Platform("win_amd64", "Windows", "x86_64", "x86_64-windows-gnu")
MACOS_ARM = Platform("macosx_13_0_arm64", "Darwin", "aarch64", "aarch64-macos.13.0")
MACOS_X86 = Platform("macosx_13_0_x86_64", "Darwin", "x86_64", "x86_64-macos.13.0")
PLATFORMS = {each.name: each for each in (LINUX_X86, LINUX_ARM, WINDOWS, MACOS_ARM, MACOS_X86)}


def named(name: str) -> Platform:
    if name not in PLATFORMS:
        raise DevError(f"unknown platform `{name}`; the platforms are {', '.join(PLATFORMS)}")
    return PLATFORMS[name]


def host() -> Platform:
    machine = platform.machine().lower()
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    for each in PLATFORMS.values():
        if (each.system, each.processor) == (platform.system(), processor):
            return each
    raise DevError(f"onnxlint is not built on {sys.platform} for {machine}; the platforms are {', '.join(PLATFORMS)}")


def has_gcc() -> bool:
    """Whether the developer's build is GCC's, with sanitizers and unit tests. Elsewhere it is the package's."""
    return host() == LINUX_X86


def zig_folder() -> Path:
    library = "Lib" if sys.platform == "win32" else "lib/python3.11"
    return ZIG.ensure().prefix / library / "site-packages" / "ziglang"


def zig_program() -> Path:
    return zig_folder() / f"zig{host().program_suffix}"


def zig_variables() -> dict[str, str]:
    """Zig builds libc++ on first use, and keeps it here."""
    cache = os.fspath(environments.environments_folder() / "zig-cache")
    return {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
