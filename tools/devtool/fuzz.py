"""`./dev fuzz`: runs libFuzzer, with sanitizers, on the targets of tests/fuzz/targets.cpp."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from devtool import environments
from devtool.build_trees import BuildTree
from devtool.environments import Environment, Recipe
from devtool.processes import ROOT, DevError, capture, output, say

CLANG = Recipe("fuzz", ROOT / "tools" / "environments" / "fuzz.yml")
INPUTS = ROOT / "tests" / "fuzz" / "inputs"
FOLDER = ROOT / "build" / "fuzz"
LARGEST_INPUT = 8192


def fuzz(arguments: Sequence[str]) -> None:
    names = sorted(folder.name for folder in INPUTS.iterdir())
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(names)} (default: all)")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    args = parser.parse_args(arguments)
    if unknown := set(args.targets) - set(names):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")

    clang = CLANG.ensure()
    tree = _build_tree(clang)
    tree.build("onnxlint-fuzz")
    found = [file for name in args.targets or names for file in _run(tree, clang, name, args.seconds)]
    if found:
        listing = "".join(f"\n  {file.relative_to(ROOT)}" for file in found)
        raise DevError(f"mend what these inputs show, and move them to tests/fuzz/inputs/:{listing}")


def _build_tree(clang: Environment) -> BuildTree:
    """Clang with GCC's standard library, against which the other libraries are built."""
    gcc = environments.BUILD.ensure().program("g++")
    flags = [
        "--driver-mode=g++",
        f"--gcc-install-dir={Path(output([gcc, '-print-libgcc-file-name']).strip()).parent}",
        f"--sysroot={output([gcc, '-print-sysroot']).strip()}",
        "-fclang-abi-compat=17",  # Later versions mangle Abseil's templates unlike GCC.
        "-Xclang -fno-pch-timestamp",
        "-w",
    ]
    options = (f"-DCMAKE_CXX_COMPILER={clang.program('clang-22')}", f"-DCMAKE_CXX_FLAGS={' '.join(flags)}")
    debug = ("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-g1")
    return BuildTree(FOLDER, (*options, *debug, "-DONNXLINT_SANITIZE=ON", "-DONNXLINT_FUZZ=ON"))


def _further_seeds(name: str) -> list[Path]:
    fixtures = sorted((ROOT / "tests" / "rules").rglob("*.onnxtxt"))
    if name == "text":
        return fixtures
    if name not in ("wire", "lint"):
        return []
    test = environments.TEST.ensure()
    script = "from tools.conformance_data import conformance_folder; print(conformance_folder())"
    conformance = Path(output([test.program("python"), "-c", script], test.variables()).splitlines()[-1])
    return [*fixtures, *sorted(conformance.glob("*/*/*.onnx"))[::3]]


def _run(tree: BuildTree, clang: Environment, name: str, seconds: int) -> list[Path]:
    corpus, found = FOLDER / "corpus" / name, FOLDER / "found" / name
    found.mkdir(parents=True, exist_ok=True)
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for number, seed in enumerate(_further_seeds(name)):
            if seed.stat().st_size <= LARGEST_INPUT:
                shutil.copyfile(seed, corpus / f"seed-{number}")
    options = [f"-max_total_time={seconds}", f"-max_len={LARGEST_INPUT}", "-timeout=30", f"-artifact_prefix={found}/"]
    variables = clang.variables(
        ONNXLINT_FUZZ_TARGET=name, ASAN_SYMBOLIZER_PATH=str(clang.program("llvm-symbolizer-22"))
    )
    say(f"fuzzing {name} for {seconds} s")
    done = capture([tree.program("onnxlint-fuzz"), *options, corpus, INPUTS / name], variables)
    print(*done.stdout.splitlines()[-2 if done.returncode == 0 else -60 :], sep="\n", flush=True)
    inputs = [file for file in sorted(found.iterdir()) if not file.name.startswith("slow-unit")]
    if done.returncode != 0 and not inputs:
        raise DevError(f"the fuzzer of {name} failed")
    return inputs
