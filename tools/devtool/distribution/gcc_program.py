"""Readies GCC's build of the program to run on other machines."""

from __future__ import annotations

import platform
import re
from pathlib import Path

from devtool import environments
from devtool.environments import Environment
from devtool.processes import DevError, output, run

GLIBC_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+|ld-linux.*")


def make_portable(program: Path, toolchain: Environment) -> None:
    # The sysroot's start-up file marks every program as needing x86-64-v2, and the loader believes it. Neither that
    # file nor our code uses more than the baseline.
    run([_binutil(toolchain, "strip"), "--strip-unneeded", "--remove-section=.note.gnu.property", program])
    patchelf = environments.PACKAGE.ensure().program("patchelf")
    run([patchelf, "--remove-rpath", program])  # conda's GCC puts its own folder there.
    for library in output([patchelf, "--print-needed", program]).split():
        if not GLIBC_LIBRARY.fullmatch(library):
            raise DevError(f"the program needs {library}, which is no part of glibc, so nothing is packaged")


def platform_tag(program: Path, toolchain: Environment) -> str:
    """The manylinux tag of the newest glibc that it asks for."""
    listing = output([_binutil(toolchain, "readelf"), "--version-info", program], toolchain.variables(LC_ALL="C"))
    minors = []
    for version in set(re.findall(r"Name: (GLIBC_\S+)\s+Flags:", listing)):
        number = re.fullmatch(r"GLIBC_2\.(\d+)[.\d]*", version)
        if number is None:
            raise DevError(f"the program needs {version}, so which glibc it runs on is not known")
        minors.append(int(number[1]))
    return f"manylinux_2_{max(minors)}_{platform.machine()}"


def _binutil(toolchain: Environment, name: str) -> Path:
    return toolchain.program(f"{platform.machine()}-conda-linux-gnu-{name}")
