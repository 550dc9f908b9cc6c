"""`./dev package`: the wheel, and the archive of the same bundle."""

from __future__ import annotations

import io
import os
import tarfile
import time
import zipfile
from pathlib import Path

from devtool import environments, platforms
from devtool.build_trees import RELEASE, BuildTree
from devtool.distribution import staging
from devtool.distribution.command_line import read_command_line
from devtool.distribution.completions import bash_completion, fish_completion, zsh_completion
from devtool.distribution.man_page import man_page
from devtool.locking import locked
from devtool.platforms import Platform
from devtool.processes import ROOT, run

DIST = ROOT / "dist"


def make_packages(platform: Platform | None = None) -> tuple[Path, Path]:
    """The wheel and the archive, whose paths are also printed."""
    tools = environments.PACKAGE.ensure()
    tree = staging.tree_for(platform)
    # Through the backend, just as `pip install` does. That leaves the staging folder filled.
    command = [
        str(tools.program("python")),
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        f"--outdir={DIST}",
        "-Cwheels=",
    ]
    run([*command, *([f"-Cplatform={platform.name}"] if platform else [])], tools.variables())
    when = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    with locked(staging.LOCK):
        wheel, archive = packages_of(staging.staged_tag(tree))
        if tree.platform == platforms.WINDOWS:
            _write_zip(archive, _copied_files(), when)
        else:
            _write_tar(archive, {**_copied_files(), **_shell_files(_runnable_program(tree), when)}, when)
    print(wheel, archive, sep="\n")
    return wheel, archive


def packages_of(tag: str) -> tuple[Path, Path]:
    """The paths of the wheel and the archive."""
    stem, kind = f"onnxlint-{staging.version()}", "zip" if tag == platforms.WINDOWS.name else "tar.gz"
    return DIST / f"{stem}-py3-none-{tag}.whl", DIST / f"{stem}-{tag}.{kind}"


def _runnable_program(tree: BuildTree) -> Path:
    if tree.platform in (None, platforms.host()):
        return staging.BUNDLE / "bin" / "onnxlint"
    RELEASE.build("onnxlint")
    return RELEASE.program("onnxlint")


def _write_tar(path: Path, files: dict[str, bytes], when: int) -> None:
    top = path.name.removesuffix(".tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size, member.mtime = len(content), when
            member.mode = 0o755 if name.startswith("bin/") else 0o644
            archive.addfile(member, io.BytesIO(content))


def _write_zip(path: Path, files: dict[str, bytes], when: int) -> None:
    top = path.stem
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(f"{top}/{name}", time.gmtime(when)[:6]), content, zipfile.ZIP_DEFLATED)


def _shell_files(program: Path, when: int) -> dict[str, bytes]:
    command_line = read_command_line(program)
    generated = {
        "share/man/man1/onnxlint.1": man_page(command_line, time.strftime("%Y-%m-%d", time.gmtime(when))),
        "share/bash-completion/completions/onnxlint": bash_completion(command_line),
        "share/zsh/site-functions/_onnxlint": zsh_completion(command_line),
        "share/fish/vendor_completions.d/onnxlint.fish": fish_completion(command_line),
    }
    return {name: text.encode() for name, text in generated.items()}


def _copied_files() -> dict[str, bytes]:
    return {
        **_files_under(staging.BUNDLE, ""),
        **_files_under(ROOT / "docs", "share/doc/onnxlint/"),
        **_files_under(ROOT / "schemas", "share/doc/onnxlint/schemas/"),
        f"share/doc/onnxlint/{staging.NOTICES.name}": staging.NOTICES.read_bytes(),
    }


def _files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    return {
        prefix + file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }
