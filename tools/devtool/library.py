"""`./dev library`: the package of the shared library, for the system that this runs on."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from devtool import environments, platforms
from devtool.build_trees import BuildTree, viewer_notices
from devtool.distribution.notices import program_notices
from devtool.distribution.packages import DIST
from devtool.distribution.staging import version
from devtool.environments import Recipe
from devtool.platforms import Platform
from devtool.processes import ROOT, DevError, output, run

USERS = Recipe("library-test", ROOT / "tools" / "environments" / "library-test.yml")
TESTS = "tests/library/packages"


def make_library_package(arguments: Sequence[str]) -> None:
    """Print the archive's path. With `--test`, then unpack it as a user would and test that."""
    if list(arguments) not in ([], ["--test"]):
        raise DevError("`./dev library` takes no argument but `--test`")
    platform = platforms.host()
    options = ("-DONNXLINT_LIBRARY=ON", "-DCMAKE_SHARED_LINKER_FLAGS=-s")
    tree = BuildTree(ROOT / "build" / "library", options, platform)
    tree.build("all")
    archive = pack(tree.folder, platform)
    print(archive)
    if arguments:
        test(archive)


def pack(tree: Path, platform: Platform) -> Path:
    toolchain = environments.BUILD.ensure()
    name = f"libonnxlint-{version()}-{platform.name}"
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
        top = Path(scratch, name)
        output([toolchain.program("cmake"), "--install", tree, "--prefix", top], toolchain.variables())
        notices = f"{program_notices(platform, toolchain)}\n{viewer_notices(tree)}"
        (top / "THIRD-PARTY-NOTICES.txt").write_text(notices, encoding="utf-8")
        return Path(shutil.make_archive(str(DIST / name), "gztar", scratch, name))


def test(archive: Path) -> None:
    users = USERS.ensure()
    # tests/conftest.py is for the build tree's program, and imports what this environment lacks.
    pytest = [str(users.program("python")), "-m", "pytest", f"--confcutdir={TESTS}", TESTS]
    run(pytest, users.variables(ONNXLINT_LIBRARY_ARCHIVE=str(archive)), stdout=sys.stdout)
