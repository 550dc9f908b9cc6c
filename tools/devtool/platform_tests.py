"""`./dev test-platform`: tests the packages of one platform, natively or under an emulator."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from devtool import environments, platforms
from devtool.build_trees import RELEASE
from devtool.distribution.packages import make_packages, packages_of
from devtool.environments import Recipe
from devtool.platforms import Platform
from devtool.processes import ROOT, DevError, run

WINDOWS_PYTHON = Recipe("windows-python", ROOT / "tools" / "environments" / "windows-python.yml", "win-64")
# These need no GCC, and little of the system but files and processes.
PORTABLE_TESTS = ("tests/cli", "tests/linter/git", "tests/platforms")


def test_platform(arguments: Sequence[str]) -> None:
    if not arguments:
        raise DevError(f"`./dev test-platform` takes one of {', '.join(platforms.PLATFORMS)}")
    platform = platforms.named(arguments[0])
    builds = "--no-build" not in arguments
    wheel, archive = make_packages(platform) if builds else packages_of(platform.name)
    if not archive.is_file():
        raise DevError(f"there is no {archive.relative_to(ROOT)} to test")
    reference = None
    if platform != platforms.host() or (builds and platforms.has_gcc()):
        RELEASE.build("onnxlint")
        reference = RELEASE.program("onnxlint")
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as folder:
        shutil.unpack_archive(archive, folder)
        [program] = Path(folder).glob("*/bin/onnxlint*")
        run_portable_tests(
            platform, program, [each for each in arguments[1:] if each != "--no-build"], reference, wheel
        )


def run_portable_tests(
    platform: Platform,
    program: Path,
    arguments: Sequence[str],
    reference: Path | None = None,
    wheel: Path | None = None,
) -> None:
    """`reference` is the program whose reports it must repeat. pytest.ini explains the marks."""
    test = environments.TEST.ensure()
    settings = {"ONNXLINT_PLATFORM": platform.name, "ONNXLINT_REFERENCE": str(reference), "ONNXLINT_WHEEL": str(wheel)}
    is_foreign = platform != platforms.host()
    if is_foreign and platform == platforms.WINDOWS:
        settings["ONNXLINT_PLATFORM_PYTHON"] = str(WINDOWS_PYTHON.ensure().prefix / "python.exe")
    left_out = {
        "only_gcc_build": True,
        "only_windows": platform != platforms.WINDOWS,
        "not_on_windows": platform == platforms.WINDOWS,
        "not_under_wine": is_foreign and platform == platforms.WINDOWS,
        "runs_git": is_foreign and platform == platforms.WINDOWS and not os.environ.get("ONNXLINT_WINDOWS_GIT"),
        "not_under_qemu": is_foreign and platform == platforms.LINUX_ARM,
    }
    pytest = [
        str(test.program("python")),
        "-m",
        "pytest",
        "-m",
        " and ".join(f"not {mark}" for mark, applies in left_out.items() if applies),
    ]
    pytest += [] if reference else ["--ignore=tests/platforms/test_same_reports.py"]
    pytest += [] if wheel else ["--ignore=tests/platforms/test_installed_wheel.py"]
    with _emulator(platform) as emulator:
        command = _script(program, emulator) if emulator else program
        variables = test.variables(ONNXLINT=str(command), ONNXLINT_EMULATOR=shlex.join(emulator), **settings)
        run([*pytest, *(arguments or PORTABLE_TESTS)], variables, stdout=sys.stdout)


@contextmanager
def _emulator(platform: Platform) -> Iterator[list[str]]:
    """The words to put before a program of that platform."""
    if platform == platforms.host():
        yield []
    elif platform == platforms.LINUX_ARM:
        libc = Path("/usr/aarch64-linux-gnu")
        qemu = shutil.which("qemu-aarch64")  # By its full path, since a test may empty PATH.
        _require(bool(qemu) and libc.is_dir(), "qemu-user libc6-arm64-cross")
        yield [str(qemu), "-L", str(libc)]
    elif platform == platforms.WINDOWS:
        with _wine() as settings:
            yield ["env", *(f"{name}={value}" for name, value in settings.items()), "wine"]
    else:
        raise DevError(f"nothing emulates {platform.name} here")


@contextmanager
def _wine() -> Iterator[dict[str, str]]:
    """Starts Wine's services beforehand, or the first program would lend them its pipes and never be seen to end."""
    _require(bool(shutil.which("wine")), "wine wine64")
    prefix = environments.environments_folder() / "wine"
    prefix.mkdir(exist_ok=True)
    settings = {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "LC_ALL": "C.UTF-8",
    }
    if git := os.environ.get("ONNXLINT_WINDOWS_GIT"):
        if not Path(git, "git.exe").is_file():
            raise DevError(f"ONNXLINT_WINDOWS_GIT must be the folder of git.exe, and {git} has none")
        settings["WINEPATH"] = f"Z:{Path(git).resolve()}"

    def call(*command: str) -> None:
        quiet = subprocess.DEVNULL
        subprocess.call(command, env={**os.environ, **settings}, stdin=quiet, stdout=quiet, stderr=quiet)

    call("wineserver", "--persistent")
    try:
        call("wineboot")
        yield settings
    finally:
        call("wineserver", "--kill")  # That of this prefix alone.


def _require(is_installed: bool, packages: str) -> None:
    if not is_installed:
        raise DevError(f"the emulator is missing; on Debian and Ubuntu: `apt install {packages}`")


def _script(program: Path, emulator: Sequence[str]) -> Path:
    script = program.with_name("emulated")
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*emulator, str(program)])} "$@"\n', "utf-8")
    script.chmod(0o755)
    return script
