"""The programs that are compared: how each is called, and how to tell that it did its work."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from measure import Outcome, processor_seconds

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
SCRIPTS = Path(sys.executable).parent


class BenchError(Exception):
    """A run whose figures would mean nothing."""


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[str, ...]
    """The models follow."""
    finished: Callable[[Outcome], bool]
    """Whether it came to a verdict, which its exit code then gives."""
    package: str | None = None
    takes_one_model: bool = False

    def on(self, paths: Sequence[str]) -> list[str]:
        return [*self.command, *paths]

    def processor_seconds(self, *paths: str) -> float:
        seconds, outcome = processor_seconds(self.on(paths))
        if not self.finished(outcome):
            raise BenchError(f"`{' '.join(self.on(paths))}` did not finish\n{outcome.stderr}")
        return seconds

    def describe(self) -> str:
        return f"{self.package} {version(self.package)}" if self.package else self.name


def _did_not_crash(outcome: Outcome) -> bool:
    # An exception that Python does not catch gives 1 as well.
    return outcome.status == 0 or (outcome.status == 1 and "Traceback (most recent call last)" not in outcome.stderr)


def onnxlint(program: Path, *flags: str, config: Path | None = None) -> Contender:
    command = (str(program), "check", f"--config={config}" if config else "--isolated", "--format=json", *flags)
    # A file that was not checked to the end gives 2.
    return Contender("onnxlint", command, lambda outcome: outcome.status in (0, 1))


CHECKER = Contender("`onnx.checker`", (sys.executable, str(BENCH / "check_with_onnx.py")), _did_not_crash, "onnx")
DOCTOR = Contender("onnx-doctor", (str(SCRIPTS / "onnx-doctor"), "check"), _did_not_crash, "onnx-doctor")
POLYGRAPHY = Contender(
    "Polygraphy", (str(SCRIPTS / "polygraphy"), "check", "lint"), _did_not_crash, "polygraphy", takes_one_model=True
)
PEERS = (CHECKER, DOCTOR, POLYGRAPHY)


def add_program_option(parser: argparse.ArgumentParser) -> None:
    def program(text: str) -> Path:
        if not Path(text).is_file():
            raise argparse.ArgumentTypeError(f"{text} is not a program; `./dev build` makes one")
        return Path(text).resolve()

    default = str(BUILD / "bin" / "onnxlint")
    parser.add_argument("--onnxlint", type=program, default=default, metavar="FILE", help="the program to measure")
