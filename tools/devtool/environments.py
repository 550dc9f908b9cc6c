"""The conda environments, each made on first use from its file."""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from devtool import installers
from devtool.locking import locked
from devtool.processes import ROOT, Command, DevError, run, say
from devtool.stamps import Stamp

# These would mix another toolchain, or another Python's packages, into the pinned ones.
FOREIGN_VARIABLES = frozenset(
    {
        "CFLAGS",
        "CMAKE_PREFIX_PATH",
        "CONDA_PREFIX",
        "CPATH",
        "CPLUS_INCLUDE_PATH",
        "CPPFLAGS",
        "CXXFLAGS",
        "LDFLAGS",
        "LD_LIBRARY_PATH",
        "LIBRARY_PATH",
        "PYTHONHOME",
        "PYTHONPATH",
    }
)


def suits_toolchain(folder: Path) -> bool:
    """conda's GCC pastes its own path, unquoted, into its specs file and into `-Wl,` and rpath lists."""
    return re.search(r"[\s,:;%]", str(folder).removeprefix(folder.drive)) is None


def environments_folder() -> Path:
    if chosen := os.environ.get("ONNXLINT_ENV_DIR"):
        folder = Path(chosen).resolve()
    elif not suits_toolchain(folder := (ROOT / ".env").resolve()):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = cache.resolve() / "onnxlint" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
    if not suits_toolchain(folder):
        raise DevError(
            f"the compiler cannot work from `{folder}`; "
            "set ONNXLINT_ENV_DIR to a folder whose path has no spaces and none of , : ; %"
        )
    return folder


def read_dependencies(file: Path) -> tuple[list[str], list[str]]:
    """The conda packages and the pip requirements of an environment file.

    A stock Python has no YAML, so `dependencies` must be a plain list, with its `pip:` list last.
    """
    packages: list[str] = []
    requirements: list[str] = []
    section = ""
    for number, line in enumerate(_lines(file), start=1):
        if line[:1].isalpha() or line.strip() == "- pip:":
            section = line.strip("- ")
        elif line and section in ("dependencies:", "pip:"):
            entry = re.fullmatch(r"\s*-\s+(?:-r (\S+)|(\w[\w.*=<>!,|+ -]*))", line)
            if entry is None:
                raise DevError(f"{file}:{number}: expected a package, as in `- name=1.2`")
            names = [entry[2]] if entry[2] else filter(None, _lines(file.parent / entry[1]))
            (requirements if section == "pip:" else packages).extend(names)
    if not packages:
        raise DevError(f"{file}: expected `dependencies:` and then one package a line")
    return packages, requirements


def _lines(file: Path) -> list[str]:
    """Without comments. A line whose comment opens with `[linux-64]` is empty on other machines."""
    is_linux_64 = (sys.platform, platform.machine()) == ("linux", "x86_64")
    lines = [line.partition("#") for line in file.read_text(encoding="utf-8").splitlines()]
    return [text.rstrip() if is_linux_64 or not note.startswith(" [linux-64]") else "" for text, _, note in lines]


@dataclass(frozen=True)
class Environment:
    """An installed environment."""

    prefix: Path
    stamp: Stamp

    @property
    def root(self) -> Path:
        """Where its `include` and `lib` folders are."""
        return self.prefix / "Library" if sys.platform == "win32" else self.prefix

    def program(self, name: str) -> Path:
        if sys.platform == "win32":
            return Path(shutil.which(name, path=os.pathsep.join(self._program_folders())) or self.root / "bin" / name)
        return self.prefix / "bin" / name

    def _program_folders(self) -> list[str]:
        folders = [self.prefix, self.prefix / "Scripts"] if sys.platform == "win32" else []
        return [str(folder) for folder in (*folders, self.root / "bin")]

    def variables(self, **extra: str) -> dict[str, str]:
        """The process environment in which to run its programs."""
        inherited = {name: value for name, value in os.environ.items() if name not in FOREIGN_VARIABLES}
        path = os.pathsep.join([*self._program_folders(), *os.get_exec_path()])
        return {**inherited, "PATH": path, "PYTHONNOUSERSITE": "1", **extra}

    def pip(self, arguments: Command, lock: int | None = None) -> None:
        command: Command = [self.program("python"), "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
        run(command, self.variables(PIP_ROOT_USER_ACTION="ignore"), lock=lock)


@dataclass(frozen=True)
class Recipe:
    """An environment's folder name and the file that lists its packages."""

    name: str
    file: Path
    subdir: str = ""  # conda's name for the platform, if it is not this machine's.

    def ensure(self) -> Environment:
        """Install the environment, unless it is already complete and up to date."""
        prefix = environments_folder() / self.name
        packages, requirements = read_dependencies(self.file)
        # Installed packages hold their own path, so an environment that has moved is out of date.
        stamp = Stamp(prefix / "onnxlint.stamp", "\n".join([str(prefix), *sorted(packages + requirements), ""]))
        environment = Environment(prefix, stamp)
        if not stamp.is_current():
            with locked(prefix.with_suffix(".lock")) as lock:
                if not stamp.is_current():
                    say(f"installing {self.file.relative_to(ROOT)} into {prefix}")
                    clear(prefix, stamp)
                    installers.install(prefix, packages, lock, self.subdir)
                    if requirements:
                        environment.pip(["install", *requirements], lock)
                    stamp.write()
        return environment


def clear(prefix: Path, stamp: Stamp) -> None:
    # ONNXLINT_ENV_DIR may name any folder: delete only what an installation of ours has left there.
    claim = prefix.with_suffix(".owned")
    if prefix.exists():
        if not claim.exists() and not stamp.path.exists():
            raise DevError(f"{prefix} was not made by ./dev; remove it, or set ONNXLINT_ENV_DIR to another folder")
        claim.touch()
        stamp.remove()
        shutil.rmtree(prefix)
    claim.touch()


BUILD = Recipe("build", ROOT / "environment.yml")
TEST = Recipe("test", ROOT / "tools" / "environments" / "test.yml")
BENCH = Recipe("bench", ROOT / "tools" / "environments" / "bench.yml")
FULL_SIZE = Recipe("full-size", ROOT / "tools" / "environments" / "full-size.yml")
LINT = Recipe("lint", ROOT / "tools" / "environments" / "lint.yml")
PACKAGE = Recipe("package", ROOT / "tools" / "environments" / "package.yml")
PACKAGE_TEST = Recipe("package-test", ROOT / "tools" / "environments" / "package-test.yml")
