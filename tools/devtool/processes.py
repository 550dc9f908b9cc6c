"""Running other programs, and telling the user about it."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TextIO, Union

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[Union[str, Path]]


class DevError(Exception):
    """A failure whose message is all that the user needs."""


def say(message: str) -> None:
    print(f"dev: {message}", file=sys.stderr, flush=True)


def run(
    command: Command,
    variables: Mapping[str, str] | None = None,
    *,
    stdout: TextIO = sys.stderr,
    lock: int | None = None,
) -> None:
    """Run a command in the checkout, away from the input and output that `./dev run` passes on.

    The command inherits `lock`, which so stays held if it outlives this process.
    """
    status = subprocess.call(
        command,
        cwd=ROOT,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        pass_fds=passed_on(lock),
    )
    require_success(command, status)


def passed_on(lock: int | None) -> tuple[int, ...]:
    return () if lock is None or sys.platform == "win32" else (lock,)


def capture(command: Command, variables: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Run a command in the checkout, and return its status and everything that it printed."""
    return subprocess.run(
        command,
        cwd=ROOT,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def output(command: Command, variables: Mapping[str, str] | None = None) -> str:
    """What a command that must succeed prints."""
    result = capture(command, variables)
    if result.returncode != 0:
        print(result.stdout, end="", file=sys.stderr)
    require_success(command, result.returncode)
    return result.stdout


def require_success(command: Command, status: int) -> None:
    if status != 0:
        name = command[2] if len(command) > 2 and command[1] == "-m" else Path(command[0]).name
        how = f"failed with exit code {status}" if status > 0 else f"was ended by signal {-status}"
        raise DevError(f"{name} {how}")
