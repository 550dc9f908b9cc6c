"""Lays out, in build/package, what the wheel and the archive share. pyproject.toml names these paths too."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtool import environments
from devtool.build_trees import RELEASE, BuildTree, static_tree, viewer_notices
from devtool.distribution.gcc_program import make_portable, platform_tag
from devtool.distribution.load_commands import require_only_system_libraries
from devtool.distribution.notices import program_notices
from devtool.locking import locked
from devtool.platforms import WINDOWS, Platform
from devtool.processes import ROOT

FOLDER = ROOT / "build" / "package"
BUNDLE = FOLDER / "bundle"
SCRIPTS = FOLDER / "scripts"
NOTICES = FOLDER / "THIRD-PARTY-NOTICES.txt"
# What native plugins build against, relative to the build tree and to the bundle alike.
SDK_FOLDERS = ("include/onnxlint", "share/cmake/onnxlint")
LOCK = FOLDER.with_suffix(".lock")


def version() -> str:
    return (ROOT / "VERSION").read_text(encoding="utf-8").strip()


def tree_for(platform: Platform | None) -> BuildTree:
    """Without a platform it is the developer's build, so that nothing is compiled twice."""
    return static_tree(platform) if platform else RELEASE


@contextmanager
def staged(tree: BuildTree) -> Iterator[str]:
    """Build the program, fill the folder and yield the platform tag. No other `./dev` changes it meanwhile."""
    tree.build("onnxlint")
    toolchain = environments.BUILD.ensure()
    with locked(LOCK):
        if FOLDER.exists():
            shutil.rmtree(FOLDER)
        for folder in (BUNDLE / "bin", SCRIPTS):
            folder.mkdir(parents=True)
        program = Path(shutil.copy(tree.program("onnxlint"), BUNDLE / "bin"))
        if tree.platform is None:
            make_portable(program, toolchain)
        elif tree.platform.system == "Darwin":
            require_only_system_libraries(program)
        notices = program_notices(tree.platform, toolchain)
        for name in SDK_FOLDERS:
            shutil.copytree(tree.folder / name, BUNDLE / name)
        NOTICES.write_text(f"{notices}\n{viewer_notices(tree.folder)}", encoding="utf-8")
        if tree.platform != WINDOWS:
            _write_launcher()
        yield staged_tag(tree)


def staged_tag(tree: BuildTree) -> str:
    return (
        tree.platform.name if tree.platform else platform_tag(BUNDLE / "bin" / "onnxlint", environments.BUILD.ensure())
    )


def _write_launcher() -> None:
    launcher = (ROOT / "packaging" / "launcher.sh").read_text(encoding="utf-8")
    (SCRIPTS / "onnxlint").write_bytes(launcher.replace("@VERSION@", version()).encode())
    (SCRIPTS / "onnxlint").chmod(0o755)
