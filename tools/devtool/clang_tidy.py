"""Runs clang-tidy, in parallel, on code that is configured for GCC."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from devtool import environments
from devtool.build_trees import TIDY
from devtool.environments import Environment
from devtool.processes import ROOT, Command, DevError, capture
from devtool.tidy_cache import TidyCache, own_files_of

# The count of what was found, and hidden, in system headers.
SUPPRESSED_COUNT = re.compile(r"^\d+ warnings? generated\.\n", re.MULTILINE)
DIAGNOSTIC_START = re.compile(r"^(?=\S.*:\d+:\d+: (?:error|warning): )", re.MULTILINE)


def run_clang_tidy(linters: Environment, files: Sequence[Path]) -> None:
    files = [file for file in files if file.parts[0] != "npm"]  # Only Emscripten has their headers.
    TIDY.generate()
    toolchain = environments.BUILD.ensure()
    compiler_arguments = [
        "-nostdlibinc",
        *(f"-isystem{folder}" for folder in _library_folders(toolchain)),
        # Compiler warnings are GCC's job, and Clang does not know all of its options.
        "-w",
        "-Wno-unknown-warning-option",
    ]
    command: Command = [
        linters.program("clang-tidy"),
        "--quiet",
        f"-p={TIDY.folder}",
        *(f"--extra-arg={argument}" for argument in compiler_arguments),
    ]
    cache = TidyCache(linters, toolchain, compiler_arguments)
    precompiled = ["--extra-arg=-include-pch", f"--extra-arg={cache.precompiled_header()}"]

    def check(file: Path) -> subprocess.CompletedProcess[str]:
        record = cache.record_of(file)
        # Plugins are compiled with other options, and include nothing of the program.
        is_in_program = any(path.is_relative_to(ROOT / "linter") for path in own_files_of(file))
        # Clang refuses a header that was precompiled for another instruction set.
        shares_options = is_in_program and not file.name.startswith("avx2_")
        result = capture([*command, *(precompiled if shares_options else []), file], linters.variables())
        if result.returncode == 0:
            record.touch()
        return result

    failures = 0
    shown: set[str] = set()  # A fault in a header comes up in every file that includes it.
    with ThreadPoolExecutor(_job_count()) as pool:
        for result in pool.map(check, [file for file in files if not cache.record_of(file).exists()]):
            for diagnostic in DIAGNOSTIC_START.split(SUPPRESSED_COUNT.sub("", result.stdout)):
                if diagnostic not in shown:
                    shown.add(diagnostic)
                    print(diagnostic, end="", flush=True)
            failures += result.returncode != 0
    if failures:
        raise DevError(f"clang-tidy failed on {failures} of {len(files)} files")


def _library_folders(toolchain: Environment) -> list[Path]:
    """GCC's include path without its intrinsics, of which Clang has its own."""
    compiler = toolchain.program("g++")
    report = capture([compiler, "-xc++", "-E", "-v", os.devnull], toolchain.variables(LC_ALL="C")).stdout
    listing = re.search(r"<\.\.\.> search starts here:\n(.*)\nEnd of search list", report, re.DOTALL)
    if listing is None:
        raise DevError(f"{compiler} did not list its include folders:\n{report}")
    intrinsics = Path(capture([compiler, "-print-file-name=include"], toolchain.variables()).stdout.strip()).resolve()
    folders = [Path(line.strip()).resolve() for line in listing[1].splitlines()]
    return [folder for folder in folders if folder not in (intrinsics, intrinsics.with_name("include-fixed"))]


def _job_count() -> int:
    chosen = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "")
    return int(chosen) if chosen.isdecimal() and int(chosen) > 0 else os.cpu_count() or 1
