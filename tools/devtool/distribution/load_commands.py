"""What a program for macOS asks the system to load."""

from __future__ import annotations

import struct
from pathlib import Path

from devtool.processes import DevError

MAGIC, HEADER_SIZE = 0xFEEDFACF, 32
# Those that name a library of any kind, the loader, or a folder to search.
NAMING_COMMANDS = (0xC, 0xE, 0x20, 0x80000018, 0x8000001C, 0x8000001F, 0x80000023)
SYSTEM_FOLDERS = ("/usr/lib/", "/System/Library/")


def loaded_paths(program: bytes) -> list[str]:
    magic, _, _, _, count = struct.unpack_from("<5I", program)
    if magic != MAGIC:
        raise DevError("the program is not a 64-bit Mach-O file")
    paths, at = [], HEADER_SIZE
    for _ in range(count):
        kind, size = struct.unpack_from("<2I", program, at)
        if kind in NAMING_COMMANDS:
            [start] = struct.unpack_from("<I", program, at + 8)
            paths.append(program[at + start : at + size].partition(b"\0")[0].decode())
        at += size
    return paths


def require_only_system_libraries(program: Path) -> None:
    if foreign := [path for path in loaded_paths(program.read_bytes()) if not path.startswith(SYSTEM_FOLDERS)]:
        raise DevError(f"{program} loads {', '.join(foreign)}, which a Mac need not have")
