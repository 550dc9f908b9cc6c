"""Keeps concurrent `./dev` calls out of each other's way."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtool.processes import say

if sys.platform == "win32":
    import msvcrt

    def _try_to_lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _try_to_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Hold `path` exclusively and yield its descriptor. The kernel frees it however its holders end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        if not _has_locked(file.fileno()):
            say(f"waiting for another ./dev, which holds {path}")
            while not _has_locked(file.fileno()):
                time.sleep(0.2)
        yield file.fileno()


def _has_locked(descriptor: int) -> bool:
    try:
        _try_to_lock(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    return True
