"""The check that a package for macOS needs only what every Mac has."""

import struct

import pytest

from devtool.distribution.load_commands import require_only_system_libraries
from devtool.processes import DevError


def program_loading(*paths):
    commands = [struct.pack("<6I", 0xC, 88, 24, 0, 0, 0) + path.encode().ljust(64, b"\0") for path in paths]
    return struct.pack("<8I", 0xFEEDFACF, 0, 0, 2, len(paths), 88 * len(paths), 0, 0) + b"".join(commands)


def test_a_library_outside_the_system_stops_the_packaging(tmp_path):
    program = tmp_path / "onnxlint"
    program.write_bytes(program_loading("/usr/lib/libSystem.B.dylib"))
    require_only_system_libraries(program)
    program.write_bytes(program_loading("/usr/lib/libSystem.B.dylib", "@rpath/libuv.1.dylib"))
    with pytest.raises(DevError, match=r"loads @rpath/libuv\.1\.dylib, which"):
        require_only_system_libraries(program)
