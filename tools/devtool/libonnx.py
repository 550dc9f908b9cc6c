"""libonnx, built once from its pinned source release for all build trees. conda-forge's is some releases behind."""

from __future__ import annotations

import hashlib
import re
import shutil
import tempfile
from pathlib import Path

from devtool.environments import Environment, clear, environments_folder
from devtool.locking import locked
from devtool.processes import ROOT, output, say
from devtool.stamps import Stamp

PIN = ROOT / "tools" / "environments" / "libonnx.txt"
ORACLES = PIN.with_name("oracles.txt")
LICENCE = "LICENSE"
OPTIONS = (
    "-DCMAKE_BUILD_TYPE=Release",
    # Schemas are built once a run and inference is ours, so the library's speed matters less than its build time.
    "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG -ffunction-sections -fdata-sections",
    "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
    "-DCMAKE_INSTALL_LIBDIR=lib",
    "-DONNX_USE_PROTOBUF_SHARED_LIBS=ON",
    "-DONNX_GEN_PB_TYPE_STUBS=OFF",
    "-DONNX_USE_UNITY_BUILD=ON",
)


def ensure(toolchain: Environment) -> Environment:
    """Build and install the library, unless it is already complete and up to date."""
    prefix = environments_folder() / "libonnx"
    stamp = Stamp(prefix / "onnxlint.stamp", "\n".join([PIN.read_text("utf-8"), *OPTIONS, toolchain.stamp.text]))
    if not stamp.is_current():
        with locked(prefix.with_suffix(".lock")), tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
            if not stamp.is_current():
                say(f"building {PIN.relative_to(ROOT)} into {prefix}, which takes a few minutes")
                clear(prefix, stamp)
                archive = _download(["--requirement", str(PIN)], Path(scratch), toolchain)
                _build(archive, prefix, toolchain)
                stamp.write()
    return Environment(prefix, stamp)


def pinned_version() -> str:
    return str(re.findall(r"^onnx==(\S+)", PIN.read_text("utf-8"), re.MULTILINE)[0])


def pin(version: str, toolchain: Environment) -> None:
    """Make the build and the tests use another release. Nothing changes unless it can be fetched."""
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
        archive = _download([f"onnx=={version}"], Path(scratch), toolchain)
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    requirement = "onnx==" + archive.name.removeprefix("onnx-").removesuffix(".tar.gz")
    for file, line in ((PIN, f"{requirement} --hash=sha256:{digest}"), (ORACLES, requirement)):
        file.write_text(re.sub(r"^onnx==.*", line, file.read_text("utf-8"), flags=re.MULTILINE), "utf-8")


def _download(requirement: list[str], folder: Path, toolchain: Environment) -> Path:
    """Fetch a source release into the empty `folder`. pip checks the hash that a requirements file gives."""
    toolchain.pip(["download", "--no-deps", "--no-binary", "onnx", "--dest", folder, *requirement])
    return next(folder.glob("onnx-*.tar.gz"))


def _build(archive: Path, prefix: Path, toolchain: Environment) -> None:
    shutil.unpack_archive(archive, archive.parent)
    source = archive.with_name(archive.name.removesuffix(".tar.gz"))
    tree = archive.with_name("build")
    cmake, variables = toolchain.program("cmake"), toolchain.variables()
    places = [
        f"-DCMAKE_INSTALL_PREFIX={prefix}",
        f"-DCMAKE_PREFIX_PATH={toolchain.prefix}",
        f"-DCMAKE_CXX_COMPILER={toolchain.program('g++')}",
        f"-DPython3_EXECUTABLE={toolchain.program('python')}",
    ]
    output([cmake, f"-S{source}", f"-B{tree}", "-GNinja", *places, *OPTIONS], variables)
    output([cmake, "--build", tree, "--target", "install"], variables)
    shutil.copy(source / LICENCE, prefix)
