"""Copies the program and its libraries into a tree that runs from anywhere."""

from __future__ import annotations

import platform
import re
import shutil
from pathlib import Path

from devtool import environments
from devtool.environments import Environment
from devtool.processes import DevError, output, run

# In a folder of their own, so that unpacking into /usr/local gives no other program our libstdc++.
LIBRARY_FOLDER = "lib/onnxlint"
GLIBC_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+|ld-linux.*")


def make_bundle(program: Path, folder: Path, toolchain: Environment) -> list[Path]:
    """Fill `folder`, and return the originals of the libraries in it."""
    libraries = _loaded_libraries(program, toolchain)
    _require_within(toolchain.prefix, libraries)
    patchelf = environments.PACKAGE.ensure().program("patchelf")

    def copy(original: Path, target: Path, rpath: str, *strip_options: str) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, target)
        target.chmod(0o755)
        run([_binutil(toolchain, "strip"), "--strip-unneeded", *strip_options, target])
        # An RPATH, unlike a RUNPATH, outranks the user's LD_LIBRARY_PATH, which may hold another libstdc++.
        run([patchelf, "--force-rpath", "--set-rpath", rpath, target])

    bundled = folder / "bin" / program.name
    # The sysroot's start-up file marks every program as needing x86-64-v2, and the loader believes it. Neither that
    # file nor our code uses more than the baseline.
    copy(program, bundled, f"$ORIGIN/../{LIBRARY_FOLDER}", "--remove-section=.note.gnu.property")
    for name, library in libraries.items():
        copy(library, folder / LIBRARY_FOLDER / name, "$ORIGIN")
    _require_within(folder, _loaded_libraries(bundled, toolchain))
    return list(libraries.values())


def platform_tag(folder: Path, toolchain: Environment) -> str:
    """The manylinux tag of the newest glibc that any file in the bundle asks for."""
    files = [*(folder / "bin").iterdir(), *(folder / LIBRARY_FOLDER).iterdir()]
    listing = output([_binutil(toolchain, "readelf"), "--version-info", *files], toolchain.variables(LC_ALL="C"))
    minors = []
    for version in set(re.findall(r"Name: (GLIBC_\S+)\s+Flags:", listing)):
        number = re.fullmatch(r"GLIBC_2\.(\d+)[.\d]*", version)
        if number is None:
            raise DevError(f"the bundle needs {version}, so which glibc it runs on is not known")
        minors.append(int(number[1]))
    return f"manylinux_2_{max(minors)}_{platform.machine()}"


def _binutil(toolchain: Environment, name: str) -> Path:
    return toolchain.program(f"{platform.machine()}-conda-linux-gnu-{name}")


def _loaded_libraries(program: Path, toolchain: Environment) -> dict[str, Path]:
    """What the system's loader itself finds for `program`, by the name that is asked for, and without glibc."""
    listing = output([program], toolchain.variables(LD_TRACE_LOADED_OBJECTS="1", LD_PRELOAD=""))
    if missing := re.findall(r"(\S+) => not found", listing):
        raise DevError(f"{program} cannot find {', '.join(missing)}")
    found = re.findall(r"^\s*(\S+) => (.+) \(0x\w+\)$", listing, re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if not GLIBC_LIBRARY.fullmatch(Path(name).name)}


def _require_within(folder: Path, libraries: dict[str, Path]) -> None:
    for name, path in libraries.items():
        if not path.is_relative_to(folder.resolve()):
            raise DevError(f"{name} is loaded from {path}, which is outside {folder}")
