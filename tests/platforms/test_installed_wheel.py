"""The wheel in `ONNXLINT_WHEEL`, installed outside the checkout."""

import functools
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from checkout import ROOT

from devtool import environments, platforms

PLATFORM = platforms.named(os.environ["ONNXLINT_PLATFORM"])
EMULATOR = shlex.split(os.environ["ONNXLINT_EMULATOR"])
OLDEST_GLIBC = environments.Recipe("oldest-glibc", ROOT / "tools" / "environments" / "oldest-glibc.yml")


def lints(command, folder, **options):
    shutil.copy(ROOT / "examples" / "fusion" / "folded.onnx", folder)
    done = subprocess.run([*command, "folded.onnx"], cwd=folder, capture_output=True, check=False, **options)
    assert done.returncode == 1, done.stderr
    return b"constant-folded-input" in done.stdout


def test_the_installed_program_lints_a_model(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path / "site"]
    subprocess.run(
        [*install, "--platform", PLATFORM.name, "--only-binary=:all:", os.environ["ONNXLINT_WHEEL"]], check=True
    )
    [program] = (tmp_path / "site" / "onnxlint" / "_bundle" / "bin").iterdir()
    assert lints([*EMULATOR, program], tmp_path)
    if PLATFORM == platforms.LINUX_X86:
        [loader] = OLDEST_GLIBC.ensure().prefix.glob("*-linux-gnu/sysroot/lib64/ld-2.28.so")
        assert lints(
            [loader, "--inhibit-cache", "--library-path", loader.parent, program], tmp_path, env={"LD_BIND_NOW": "1"}
        )


@pytest.mark.not_under_qemu
def test_the_platforms_own_pip_installs_the_command_and_the_package(tmp_path):
    python = os.environ.get("ONNXLINT_PLATFORM_PYTHON", sys.executable)
    run = functools.partial(subprocess.run, cwd=tmp_path, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    wheel = os.path.basename(shutil.copy(os.environ["ONNXLINT_WHEEL"], tmp_path))
    run([*EMULATOR, python, "-m", "venv", "venv"])
    scripts = tmp_path / "venv" / ("Scripts" if PLATFORM == platforms.WINDOWS else "bin")
    own_python, command = (scripts / (name + PLATFORM.program_suffix) for name in ("python", "onnxlint"))
    run([*EMULATOR, own_python, "-m", "pip", "install", "--no-index", "--no-compile", wheel])
    assert lints([*EMULATOR, command], tmp_path, stdin=subprocess.DEVNULL)
    script = "import onnxlint; print(onnxlint.check(open('folded.onnx', 'rb').read()).findings[0].rule)"
    assert b"constant-folded-input" in run([*EMULATOR, own_python, "-c", script]).stdout
