"""The CMake build trees: configuring them when needed, and building in them."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from devtool import environments, libraries, platforms
from devtool.environments import Environment
from devtool.locking import locked
from devtool.platforms import Platform
from devtool.processes import ROOT, Command, DevError, passed_on, require_success, run, say
from devtool.stamps import Stamp

CCACHE_SETTINGS = {
    # Checkouts in different folders share their results.
    "CCACHE_BASEDIR": str(ROOT),
    "CCACHE_NOHASHDIR": "1",
    # Without these, nothing that uses a precompiled header is cached.
    "CCACHE_SLOPPINESS": "pch_defines,time_macros",
}


def ccache_namespace(toolchain: Path, checkout: Path) -> str:
    """GCC finds its own headers, so no argument tells ccache where they are, and a hit would list another copy's."""
    return str(toolchain.relative_to(checkout) if toolchain.is_relative_to(checkout) else toolchain)


# What Ninja prints even when there is nothing to do.
IDLE_LINE = re.compile(rb"ninja: no work to do|\[\d+/\d+\] Re-checking globbed directories")


@dataclass(frozen=True)
class BuildTree:
    folder: Path
    options: tuple[str, ...]
    platform: Platform | None = None  # If set, Zig compiles for it.

    def program(self, name: str) -> Path:
        return self.folder / "bin" / (name + (self.platform.program_suffix if self.platform else ""))

    def build(self, target: str) -> None:
        """Bring `target` up to date, in silence if it already is."""
        toolchain = environments.BUILD.ensure()
        with locked(self.folder / "dev.lock") as lock:
            self._configure(toolchain, lock)
            command: Command = [toolchain.program("cmake"), "--build", self.folder, "--target", target, "--", "-k0"]
            with subprocess.Popen(
                command,
                env=self._variables(toolchain),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                pass_fds=passed_on(lock),
            ) as ninja:
                for line in ninja.stdout or ():
                    if not IDLE_LINE.match(line):
                        sys.stderr.buffer.write(line)
                        sys.stderr.buffer.flush()
            require_success(command, ninja.returncode)

    def generate(self) -> None:
        """Bring the compilation database and the generated headers up to date, compiling nothing."""
        self.build("build.ninja")

    def _variables(self, toolchain: Environment) -> dict[str, str]:
        ccache = {**CCACHE_SETTINGS, "CCACHE_NAMESPACE": ccache_namespace(toolchain.prefix, ROOT)}
        return toolchain.variables(NINJA_STATUS="[%f/%t] ", **ccache, **platforms.zig_variables())

    def _with_gcc(self, toolchain: Environment) -> tuple[list[str], Environment]:
        """CMake's options, and the libraries that were built for them."""
        if not platforms.has_gcc():
            raise DevError("this needs GCC's build, which is made on x86-64 Linux only")
        compiler = [
            f"-DCMAKE_CXX_COMPILER={toolchain.program('g++')}",
            f"-DCMAKE_CXX_COMPILER_LAUNCHER={toolchain.program('ccache')}",
        ]
        for_libraries = [*compiler, f"-DCMAKE_C_COMPILER={toolchain.program('gcc')}", *_optimized("1")]
        built = libraries.ensure("gcc", for_libraries, toolchain, self._variables(toolchain))
        options = [
            *compiler,
            libraries.cmake_option(built),
            f"-DCMAKE_PREFIX_PATH={toolchain.prefix}",
            # Scanning for modules costs a pass a file, and adds flags that ccache and clang-tidy refuse.
            "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            "-DONNXLINT_TESTS=ON",
            f"-DONNXLINT_WERROR={'ON' if os.environ.get('CI') else 'OFF'}",
        ]
        return options, built

    def _with_zig(self, toolchain: Environment, platform: Platform) -> tuple[list[str], Environment]:
        level = os.environ.get("ONNXLINT_OPTIMIZATION") or "2"
        if level not in ("0", "1", "2"):
            raise DevError(f"ONNXLINT_OPTIMIZATION is `{level}`, and must be 0, 1 or 2")

        def at(chosen: str) -> list[str]:
            return [*platform.cmake_options(), *_optimized(chosen)]

        # The libraries do little of a run's work, and take long to optimize.
        built = libraries.ensure(platform.name, at("1" if level == "2" else "0"), toolchain, self._variables(toolchain))
        strip = [] if level == "0" else ["-DCMAKE_EXE_LINKER_FLAGS=-s"]
        return [*at(level), libraries.cmake_option(built), *strip, "-DONNXLINT_TESTS=OFF"], built

    def _configure(self, toolchain: Environment, lock: int) -> None:
        chosen, built = self._with_zig(toolchain, self.platform) if self.platform else self._with_gcc(toolchain)
        options = [f"-S{ROOT}", f"-B{self.folder}", "-GNinja", *chosen, *self.options]
        stamp = Stamp(self.folder / "dev.stamp", "\n".join([*options, built.stamp.text]))
        if stamp.is_current() and all((self.folder / name).is_file() for name in ("build.ninja", "CMakeCache.txt")):
            return
        say(f"configuring {self.folder.relative_to(ROOT)}")
        stamp.remove()
        # Installed headers keep their old dates, so Ninja would miss a new library. Without its log it redoes all.
        (self.folder / ".ninja_log").unlink(missing_ok=True)
        run(
            [toolchain.program("cmake"), "--fresh", "--log-level=WARNING", *options],
            self._variables(toolchain),
            lock=lock,
        )
        stamp.write()


def _optimized(level: str) -> list[str]:
    flags = [f"-DCMAKE_{language}_FLAGS_PACKAGE=-O{level} -DNDEBUG" for language in ("C", "CXX")]
    return ["-DCMAKE_BUILD_TYPE=Package", *flags]


def viewer_notices(tree: Path) -> str:
    """The licences of what the viewer's page bundles, which every build of the program holds."""
    return (tree / "viewer" / "out" / "NOTICES.txt").read_text(encoding="utf-8")


def static_tree(platform: Platform) -> BuildTree:
    return BuildTree(ROOT / "build" / platform.name, (), platform)


RELEASE = (
    BuildTree(ROOT / "build", ("-DCMAKE_BUILD_TYPE=Release",)) if platforms.has_gcc() else static_tree(platforms.host())
)
# Unoptimized and with line tables only, which compiles fastest and still gives whole stack traces.
SANITIZE = BuildTree(
    ROOT / "build" / "sanitize",
    ("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-g1", "-DONNXLINT_SANITIZE=ON"),
)
# clang-tidy cannot read GCC's precompiled headers. It takes each file alone, which shows that each compiles alone.
TIDY = BuildTree(
    ROOT / "build" / "tidy",
    ("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON", "-DONNXLINT_UNITY=OFF"),
)
