"""`./dev npm`: the npm package, which is the program as WebAssembly with the scripts of npm/."""

from __future__ import annotations

import filecmp
import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from devtool import environments, libraries
from devtool.build_trees import CCACHE_SETTINGS, RELEASE, viewer_notices
from devtool.distribution.notices import LLVM_LICENCE, notices_with
from devtool.distribution.staging import version
from devtool.environments import Environment, Recipe
from devtool.locking import locked
from devtool.processes import ROOT, DevError, output, run
from devtool.stamps import Stamp

EMSCRIPTEN = Recipe("emscripten", ROOT / "tools" / "environments" / "emscripten.yml")
SOURCE = ROOT / "npm"
TREE = RELEASE.folder / "npm"
PACKAGE = TREE / "package"  # npm/tsconfig*.json name it too.
LARGEST_ARCHIVE = 3_000_000

FEATURES = "-fwasm-exceptions -msimd128"
# The first gives `std::stop_token`, and the second leaves the operators' manual out of libonnx.
DEFINITIONS = "-D_LIBCPP_ENABLE_EXPERIMENTAL -D__ONNX_NO_DOC_STRINGS"
OPTIMIZATIONS = (
    "-O3",
    "--detect-features",
    # Lets loads and stores add their own offsets. Only a stack that is about to overflow reaches the lowest addresses.
    "--low-memory-unused",
    # V8 compiles a function when it is first called, and a call under way never moves on to faster code.
    "--one-caller-inline-max-function-size=60",
    "--always-inline-max-function-size=10",
    "--flexible-inline-max-function-size=12",
)


def make_npm_package(arguments: Sequence[str]) -> None:
    """Print the archive's path. With `--test`, then install it as a user would and test that."""
    if arguments and arguments[0] != "--test":
        raise DevError("`./dev npm` takes only `--test`, and after it folders of further models")
    archive = pack(build())
    print(archive)
    if arguments:
        RELEASE.build("onnxlint")
        test(archive, RELEASE.program("onnxlint"), arguments[1:])


def build() -> Path:
    """The package's folder."""
    with locked(TREE / "dev.lock"):
        _compile()
        assemble()
    return PACKAGE


def assemble() -> None:
    # The compiler of TypeScript leaves the output of removed sources behind.
    shutil.rmtree(PACKAGE, ignore_errors=True)
    _npm(SOURCE, "ci")
    _npm(SOURCE, "run", "build")
    library = PACKAGE / "lib"
    if not filecmp.cmp(TREE / "bin" / "onnxlint.wasm", TREE / "in-memory" / "onnxlint.wasm", shallow=False):
        raise DevError("Emscripten's two scripts no longer share one module; see cmake/Npm.cmake")
    shutil.copy(_shrunk(TREE / "bin" / "onnxlint.wasm"), library / "onnxlint.wasm")
    shutil.copy(TREE / "bin" / "onnxlint.js", PACKAGE / "bin" / "host-glue.js")
    (PACKAGE / "bin" / "package.json").write_text(json.dumps({"type": "commonjs"}), encoding="utf-8")
    shutil.copy(TREE / "in-memory" / "onnxlint.js", library / "memory-glue.js")
    shutil.copy(SOURCE / "src" / "report.d.ts", library)
    shutil.copytree(ROOT / "schemas", PACKAGE / "schemas")
    shutil.copy(ROOT / "docs" / "javascript.md", PACKAGE / "README.md")
    (PACKAGE / "THIRD-PARTY-NOTICES.txt").write_text(_notices(), encoding="utf-8")
    manifest = json.loads((SOURCE / "package.json").read_text(encoding="utf-8"))
    for only_here in ("scripts", "prettier", "devDependencies"):
        del manifest[only_here]
    (PACKAGE / "package.json").write_text(json.dumps({**manifest, "version": version()}, indent=2), encoding="utf-8")


def pack(package: Path) -> Path:
    archive = ROOT / "dist" / f"onnxlint-{version()}.tgz"
    archive.parent.mkdir(exist_ok=True)
    _npm(package, "pack", str(package), f"--pack-destination={archive.parent}")
    if (size := archive.stat().st_size) > LARGEST_ARCHIVE:
        raise DevError(f"{archive} has {size:,} bytes, and may have {LARGEST_ARCHIVE:,}")
    return archive


def test(archive: Path, native_program: Path, folders: Sequence[str]) -> None:
    _npm(SOURCE, "run", "lint")
    emscripten = EMSCRIPTEN.ensure()
    with tempfile.TemporaryDirectory(prefix="onnxlint-") as project:
        _npm(Path(project), "install", "--offline", str(archive))
        variables = emscripten.variables(ONNXLINT=str(native_program), ONNXLINT_NPM_PROJECT=project)
        variables["ONNXLINT_MODELS"] = json.dumps([str(Path(folder).resolve()) for folder in folders])
        tests = sorted((SOURCE / "test").glob("*.test.mjs"))
        run([emscripten.program("node"), "--test", "--test-concurrency=1", *tests], variables, stdout=sys.stdout)


def _compile() -> None:
    emscripten, tools = EMSCRIPTEN.ensure(), environments.BUILD.ensure()
    variables = emscripten.variables(EM_COMPILER_WRAPPER=str(tools.program("ccache")), **CCACHE_SETTINGS)

    def options(level: str) -> list[str]:
        return [
            f"--toolchain={_home_of(emscripten) / 'cmake' / 'Modules' / 'Platform' / 'Emscripten.cmake'}",
            f"-DCMAKE_MAKE_PROGRAM={tools.program('ninja')}",
            "-DCMAKE_BUILD_TYPE=MinSizeRel",
            f"-DCMAKE_C_FLAGS={FEATURES}",
            f"-DCMAKE_CXX_FLAGS={FEATURES} {DEFINITIONS}",
            f"-DCMAKE_CXX_FLAGS_MINSIZEREL={level} -DNDEBUG",
        ]

    built = libraries.ensure("wasm32", options("-Oz"), tools, variables)
    cmake = tools.program("cmake")
    own = [libraries.cmake_option(built), "-DONNXLINT_TESTS=OFF", "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF"]
    output([cmake, f"-S{ROOT}", f"-B{TREE}", "-GNinja", *options("-Oz"), *own], variables)
    run([cmake, "--build", TREE, "--target", "onnxlint", "onnxlint-in-memory"], variables)


def _shrunk(module: Path) -> Path:
    """Emscripten would do this only at a level of optimization that cmake/Npm.cmake cannot use."""
    emscripten, shrunk = EMSCRIPTEN.ensure(), TREE / "shrunk.wasm"
    stamp = Stamp(TREE / "shrunk.stamp", f"{hashlib.sha256(module.read_bytes()).hexdigest()} {OPTIMIZATIONS}")
    if not stamp.is_current():
        stamp.remove()
        run([emscripten.program("wasm-opt"), *OPTIMIZATIONS, module, "-o", shrunk], emscripten.variables())
        stamp.write()
    return shrunk


def _home_of(emscripten: Environment) -> Path:
    return emscripten.program("emcc").resolve().parent


def _notices() -> str:
    home = _home_of(EMSCRIPTEN.ensure())
    runtime = {
        ("Emscripten", "MIT"): [home / "LICENSE"],
        ("musl", "MIT"): [home / "system/lib/libc/musl/COPYRIGHT"],
        ("libc++, libc++abi, libunwind and compiler-rt", LLVM_LICENCE): [home / "system/lib/libcxx/LICENSE.TXT"],
    }
    return f"{notices_with(runtime, environments.BUILD.ensure())}\n{viewer_notices(TREE)}"


def _npm(folder: Path, *arguments: str) -> None:
    emscripten = EMSCRIPTEN.ensure()
    command = [str(emscripten.program("npm")), f"--prefix={folder}", "--no-audit", "--no-fund", *arguments]
    output(command, emscripten.variables())
