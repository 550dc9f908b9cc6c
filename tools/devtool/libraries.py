"""The static libraries of the program, built from pinned sources with whatever toolchain is asked for."""

from __future__ import annotations

import hashlib
import shutil
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from devtool import libonnx
from devtool.environments import Environment, clear, environments_folder
from devtool.locking import locked
from devtool.processes import ROOT, output, say
from devtool.stamps import Stamp

PROJECT = ROOT / "cmake" / "libraries"
PIN_FILES = (libonnx.PIN, libonnx.PIN.with_name("sources.txt"))


def pins() -> dict[str, str]:
    """The requirement of each source release, by its name."""
    lines = [line.partition("#")[0].strip() for file in PIN_FILES for line in file.read_text("utf-8").splitlines()]
    return {line.partition("==")[0]: line for line in lines if line}


def source(name: str, tools: Environment) -> Path:
    """The folder of a source release, which is fetched unless it is there."""
    folder = environments_folder() / "sources" / name
    stamp = Stamp(folder / "onnxlint.stamp", pins()[name])
    with locked(folder.with_suffix(".lock")):
        if not stamp.is_current():
            say(f"fetching the sources of {name}")
            clear(folder, stamp)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                _fetch(name, Path(scratch), tools).rename(folder)
            stamp.write()
    return folder


def ensure(
    name: str, options: Sequence[str], tools: Environment, variables: Mapping[str, str] | None = None
) -> Environment:
    """Build and install the libraries with CMake's `options`, unless they are complete and up to date."""
    prefix = environments_folder() / f"libraries-{name}"
    recipe = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(PROJECT.iterdir()))).hexdigest()
    stamp = Stamp(prefix / "onnxlint.stamp", "\n".join([*pins().values(), *options, recipe, tools.stamp.text]))
    with locked(prefix.with_suffix(".lock")):
        if not stamp.is_current():
            folders = [source(each, tools) for each in pins()]
            say(f"building the libraries into {prefix}, which takes a few minutes")
            clear(prefix, stamp)
            places = {"SOURCES": folders[0].parent, "TOOLS": tools.root, "CMAKE_INSTALL_PREFIX": prefix}
            definitions = [f"-D{key}={path.as_posix()}" for key, path in places.items()]
            cmake, tree, variables = tools.program("cmake"), prefix / "build", variables or tools.variables()
            output([cmake, f"-S{PROJECT}", f"-B{tree}", "-GNinja", *definitions, *options], variables)
            output([cmake, "--build", tree, "--target", "install"], variables)
            shutil.rmtree(tree)
            stamp.write()
    return Environment(prefix, stamp)


def cmake_option(libraries: Environment) -> str:
    """Makes onnxlint's build use them."""
    return f"-Donnxlint_libraries_DIR={(libraries.prefix / 'lib' / 'cmake' / 'onnxlint_libraries').as_posix()}"


def _fetch(name: str, scratch: Path, tools: Environment) -> Path:
    # pip checks the hash that a requirements file gives.
    requirements = scratch / "requirements.txt"
    requirements.write_text(pins()[name], "utf-8")
    tools.pip(["download", "--no-deps", "--no-binary", name, "--dest", scratch, "--requirement", requirements])
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
        archive.extractall(scratch / "unpacked", [member for member in archive if member.isfile()])
    return next((scratch / "unpacked").iterdir())
