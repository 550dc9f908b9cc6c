"""Lays out, in build/package, what the wheel and the archive share. pyproject.toml names these paths too."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from devtool import environments
from devtool.build_trees import RELEASE
from devtool.distribution.bundle import make_bundle, platform_tag
from devtool.distribution.notices import third_party_notices
from devtool.locking import locked
from devtool.processes import ROOT, DevError

FOLDER = RELEASE.folder / "package"
BUNDLE = FOLDER / "bundle"
NOTICES = FOLDER / "THIRD-PARTY-NOTICES.txt"
LAUNCHER = FOLDER / "launcher"
# What native plugins build against, relative to the build tree and to the bundle alike.
SDK_FOLDERS = ("include/onnxlint", "share/cmake/onnxlint")
LOCK = FOLDER.with_suffix(".lock")


def version() -> str:
    return (ROOT / "VERSION").read_text(encoding="utf-8").strip()


@contextmanager
def staged() -> Iterator[str]:
    """Build the program, fill the folder and yield the platform tag. No other `./dev` changes it meanwhile."""
    if sys.platform != "linux":
        raise DevError("the wheel and the archive can be made only on Linux")
    RELEASE.build("onnxlint")
    toolchain = environments.BUILD.ensure()
    with locked(LOCK):
        if FOLDER.exists():
            shutil.rmtree(FOLDER)
        libraries = make_bundle(RELEASE.program("onnxlint"), BUNDLE, toolchain)
        for folder in SDK_FOLDERS:
            shutil.copytree(RELEASE.folder / folder, BUNDLE / folder)
        headers = [file for file in RELEASE.headers_of("onnxlint") if file.is_relative_to(toolchain.prefix.resolve())]
        of_viewer = (RELEASE.folder / "viewer" / "out" / "NOTICES.txt").read_text(encoding="utf-8")
        NOTICES.write_text(f"{third_party_notices([*libraries, *headers], toolchain)}\n{of_viewer}", encoding="utf-8")

        launcher = (ROOT / "packaging" / "launcher.sh").read_text(encoding="utf-8")
        LAUNCHER.write_text(launcher.replace("@VERSION@", version()), encoding="utf-8")
        LAUNCHER.chmod(0o755)
        yield platform_tag(BUNDLE, toolchain)
