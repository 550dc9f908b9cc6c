"""The commands of `./dev`. This file and `devtool` need nothing but a stock Python 3.9."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from devtool import environments, libonnx, lint, platforms
from devtool.build_trees import RELEASE, SANITIZE, BuildTree
from devtool.distribution.packages import make_packages
from devtool.editor import check_editor
from devtool.foreign_code import compile_platform_layers
from devtool.fuzz import fuzz
from devtool.manual_site import make_site
from devtool.platform_tests import run_portable_tests, test_platform
from devtool.processes import ROOT, DevError, run
from devtool.viewer import check_viewer

USAGE = """\
usage: ./dev COMMAND [ARGS...]

  build             build build/bin/onnxlint
  run ARGS...       build, then run onnxlint with ARGS
  test [ARGS...]    run the C++ tests, then pytest with ARGS
  sanitize [PATH...]
                    run the tests, or those given, under the address and undefined-behaviour sanitizers
  lint [PATH...]    check layout, lints and types of all sources, or of those given
  format [PATH...]  lay out all sources, or those given
  bench [ARGS...]   compare speed, memory and findings with the peers; see `./dev bench --help`
  full-size [ARGS...]
                    download and export real models, and check them against ONNX Runtime; slow
  package [--platform NAME]
                    build the wheel and the relocatable archive into dist/, for this machine or a platform
  test-platform NAME [--no-build] [ARGS...]
                    package for a platform, and run pytest with ARGS on that, under QEMU or Wine if need be; slow
  compile-platforms compile the platform layer for Windows and macOS
  test-package [ARGS...]
                    package, then install both as a user would and run pytest with ARGS on them
  fuzz [TARGET...]  fuzz the parsers and the linter; see `./dev fuzz --help`
  editor [--e2e]    check the VS Code extension and package it into dist/; --e2e also tries it, Neovim and Helix
  docs              build the manual as a site in build/site, and fail on a broken link
  library [--test]  build the package of the C++ library into dist/; --test also unpacks and tests it; slow
  npm [--test [FOLDER...]]
                    build the npm package into dist/ with Emscripten; --test also installs and tests it; slow
  viewer [--site | --bench MODEL...]
                    test the viewer's page in Chromium, build its static site into dist/site, or time it
  use-onnx VERSION  move to another release of ONNX, then run the tests that show what it needs
  help              show this text

Each command first installs what it needs from conda-forge, with micromamba, mamba or conda
if one is on PATH, and otherwise with py-rattler. ONNX and ONNX Runtime come from PyPI.

  ONNXLINT_ENV_DIR            where the environments go (default: .env in the checkout)
  CMAKE_BUILD_PARALLEL_LEVEL  how many compilers or clang-tidy processes run at once
  ONNXLINT_OPTIMIZATION       0 or 1 makes a trial build for a platform sooner (default: 2)
  CI                          if set, compiler warnings and skipped tests are errors
"""


def replace_process(command: Sequence[str], variables: dict[str, str]) -> NoReturn:
    if sys.platform == "win32":  # There the shell would not wait for the new program.
        sys.exit(subprocess.call(command, env=variables))
    # Python ignores these signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(command[0], list(command), variables)


def run_tests(tree: BuildTree, pytest_arguments: Sequence[str]) -> None:
    tree.build("all")
    run([tree.program("onnxlint-tests")], stdout=sys.stdout)
    test = environments.TEST.ensure()
    variables = test.variables(ONNXLINT=str(tree.program("onnxlint")))
    # The tests of one file share fixtures, so they share a process.
    pytest = [str(test.program("python")), "-m", "pytest", "--numprocesses=auto", "--dist=loadfile"]
    run([*pytest, *pytest_arguments], variables, stdout=sys.stdout)


def build() -> None:
    RELEASE.build("onnxlint")


def run_onnxlint(arguments: Sequence[str]) -> None:
    build()
    replace_process([str(RELEASE.program("onnxlint")), *arguments], dict(os.environ))


def test(arguments: Sequence[str]) -> None:
    if platforms.has_gcc():
        run_tests(RELEASE, arguments or ["tests"])
        return
    build()
    run_portable_tests(platforms.host(), RELEASE.program("onnxlint"), arguments)


def sanitize(arguments: Sequence[str]) -> None:
    os.environ.setdefault("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:abort_on_error=1")
    # A sanitizer's usual exit code, 1, would pass for "there are findings".
    # libonnx is not instrumented, so it does not tell the sanitizer when one of protobuf's lists grows.
    os.environ.setdefault("ASAN_OPTIONS", "abort_on_error=1:detect_container_overflow=0")
    # Each process takes twenty times as long, so the command line is sampled. The rules' fixtures all run.
    run_tests(SANITIZE, [*(arguments or ["tests"]), "--first-cases", "-m", "not unsanitized"])


def package(arguments: Sequence[str]) -> None:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    if words and (words[0] != "--platform" or len(words) != 2):
        raise DevError(f"`./dev package` takes only `--platform` with one of {', '.join(platforms.PLATFORMS)}")
    make_packages(platforms.named(words[1]) if words else None)


def test_package(arguments: Sequence[str]) -> None:
    # Alone, since dist/ may also hold those of other platforms.
    tested = ROOT / "build" / "tested-packages"
    shutil.rmtree(tested, ignore_errors=True)
    tested.mkdir(parents=True)
    for made in make_packages():
        shutil.copy(made, tested)
    users = environments.PACKAGE_TEST.ensure()
    # tests/conftest.py is for the build tree's program, and imports what this environment lacks.
    pytest = [str(users.program("python")), "-m", "pytest", "--confcutdir=tests/packages", "tests/packages"]
    run([*pytest, *arguments], users.variables(ONNXLINT_DIST=str(tested)), stdout=sys.stdout)


def full_size(arguments: Sequence[str]) -> None:
    build()
    tools = environments.FULL_SIZE.ensure()
    python = tools.program("python")
    variables = tools.variables(
        ONNXLINT=str(RELEASE.program("onnxlint")), ONNXLINT_FULL_SIZE=str(ROOT / "build" / "full-size")
    )
    run([python, "-m", "pytest", "tests/full_size", *arguments], variables, stdout=sys.stdout)


def bench(arguments: Sequence[str]) -> None:
    build()
    tools = environments.BENCH.ensure()
    python = tools.program("python")
    is_named = bool(arguments) and arguments[0] in ("growth", "faults", "plugin-cost", "npm-speed", "server")
    script, *options = arguments if is_named else ["speed", *arguments]
    program = ROOT / "bench" / f"{script.replace('-', '_')}.py"
    replace_process([str(python), str(program), *options], tools.variables(PYTHONPATH=str(ROOT / "tools")))


def make_library_package(arguments: Sequence[str]) -> None:
    import_module("devtool.library").make_library_package(arguments)


def make_npm_package(arguments: Sequence[str]) -> None:
    import_module("devtool.npm").make_npm_package(arguments)


def use_onnx(arguments: Sequence[str]) -> None:
    if len(arguments) != 1:
        raise DevError("`./dev use-onnx` takes one version, as in `./dev use-onnx 1.24.0`")
    libonnx.pin(arguments[0], environments.BUILD.ensure())
    run_tests(RELEASE, ["tests/linter/ops", "tests/linter/weights", "tests/oracle"])


def show_help() -> None:
    print(USAGE, end="")


PLAIN_COMMANDS: dict[str, Callable[[], None]] = {
    "build": build,
    "docs": make_site,
    "compile-platforms": compile_platform_layers,
    "help": show_help,
    "--help": show_help,
    "-h": show_help,
}
COMMANDS_WITH_ARGUMENTS: dict[str, Callable[[Sequence[str]], None]] = {
    "run": run_onnxlint,
    "test": test,
    "sanitize": sanitize,
    "package": package,
    "test-package": test_package,
    "test-platform": test_platform,
    "full-size": full_size,
    "lint": lint.check,
    "format": lint.reformat,
    "bench": bench,
    "fuzz": fuzz,
    "editor": check_editor,
    "library": make_library_package,
    "npm": make_npm_package,
    "use-onnx": use_onnx,
    "viewer": check_viewer,
}


def dispatch(name: str, arguments: Sequence[str]) -> None:
    if name in COMMANDS_WITH_ARGUMENTS:
        COMMANDS_WITH_ARGUMENTS[name](arguments)
    elif name not in PLAIN_COMMANDS:
        raise DevError(f"unknown command `{name}`; see `./dev help`")
    elif arguments:
        raise DevError(f"`./dev {name}` takes no arguments")
    else:
        PLAIN_COMMANDS[name]()


def main(arguments: Sequence[str]) -> int:
    if not arguments:
        print(USAGE, end="", file=sys.stderr)
        return 2
    try:
        dispatch(arguments[0], arguments[1:])
    except (DevError, OSError) as error:
        print(f"dev: error: {error}", file=sys.stderr)
        return 2  # Never 1, which from `./dev run` means that a model has findings.
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
