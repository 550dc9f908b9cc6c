"""Lays out, in build/package, what the wheel and the archive share. pyproject.toml names these paths too."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from devtool import environments
from devtool.build_trees import RELEASE, BuildTree, static_tree, viewer_notices
from devtool.distribution.bundle import make_bundle, platform_tag
from devtool.distribution.load_commands import require_only_system_libraries
from devtool.distribution.notices import third_party_notices
from devtool.distribution.static_notices import static_notices
from devtool.environments import Environment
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
        if tree.platform:
            if tree.platform.system == "Darwin":
                require_only_system_libraries(tree.program("onnxlint"))
            shutil.copy(tree.program("onnxlint"), BUNDLE / "bin")
            tag, notices = tree.platform.name, static_notices(tree.platform, toolchain)
        else:
            tag, notices = _bundle_with_libraries(tree, toolchain)
        for name in SDK_FOLDERS:
            shutil.copytree(tree.folder / name, BUNDLE / name)
        NOTICES.write_text(f"{notices}\n{viewer_notices(tree.folder)}", encoding="utf-8")
        if tree.platform != WINDOWS:
            _write_launcher()
        yield tag


def _bundle_with_libraries(tree: BuildTree, toolchain: Environment) -> tuple[str, str]:
    libraries = make_bundle(tree.program("onnxlint"), BUNDLE, toolchain)
    headers = [file for file in tree.headers_of("onnxlint") if file.is_relative_to(toolchain.prefix.resolve())]
    return platform_tag(BUNDLE, toolchain), third_party_notices([*libraries, *headers], toolchain)


def _write_launcher() -> None:
    launcher = (ROOT / "packaging" / "launcher.sh").read_text(encoding="utf-8")
    (SCRIPTS / "onnxlint").write_bytes(launcher.replace("@VERSION@", version()).encode())
    (SCRIPTS / "onnxlint").chmod(0o755)
