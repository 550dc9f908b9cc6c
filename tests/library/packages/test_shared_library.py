"""The archive in `ONNXLINT_LIBRARY_ARCHIVE`, used outside the checkout with the system's CMake and compiler."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
LIBRARY = "lib/libonnxlint-linter.so"


def run(*command, expect=0, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False, **options)
    assert done.returncode == expect, done.stdout.decode()
    return done.stdout.decode()


@pytest.fixture
def unpacked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(os.environ["ONNXLINT_LIBRARY_ARCHIVE"], "my tööls", filter="data")
    [top] = (tmp_path / "my tööls").iterdir()
    return top


def test_the_example_builds_and_answers(unpacked):
    shutil.copytree(EXAMPLES / "upload_check", ".", dirs_exist_ok=True)
    run("cmake", "-Bbuild", f"-DCMAKE_PREFIX_PATH={unpacked}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
    run("cmake", "--build", "build")
    for name, status in [("good", 201), ("folded", 422)]:
        assert f"Status: {status} " in run(
            "build/upload-check", input=(EXAMPLES / "fusion" / f"{name}.onnx").read_bytes()
        )


def test_cmake_says_when_an_installation_has_no_library(unpacked):
    (unpacked / "share" / "cmake" / "onnxlint" / "onnxlintLinter.cmake").unlink()
    printed = run("cmake", "-Bbuild", f"-DCMAKE_PREFIX_PATH={unpacked}", EXAMPLES / "upload_check", expect=1)
    assert "This installation has no library" in printed


def test_it_exports_the_functions_of_its_header_and_imports_only_the_c_library(unpacked):
    header = (unpacked / "include" / "onnxlint" / "linter.h").read_text()
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", unpacked / LIBRARY).split()
    # The linker adds these after its version script, as protected symbols. Each copy of protobuf binds to its own pair.
    section_ends = {"__start_pb_defaults", "__stop_pb_defaults"}
    assert set(exported) - section_ends == set(re.findall(r"\b(onnxlint_linter_\w+)\(", header))
    imported = run("nm", "--dynamic", "--undefined-only", unpacked / LIBRARY).splitlines()
    assert [line for line in imported if " U " in line and "@GLIBC_" not in line] == []


def test_the_c_header_is_c(unpacked):
    run("cc", "-std=c99", "-pedantic-errors", "-fsyntax-only", unpacked / "include" / "onnxlint" / "linter.h")


def test_it_lives_beside_another_protobuf_and_libonnx(unpacked):
    """Those of this environment, which are shared libraries and of other releases."""
    places = [f"-I{prefix}/include" for prefix in (unpacked, sys.prefix)]
    places += [f"{flag}{prefix}/lib" for prefix in (unpacked, sys.prefix) for flag in ("-L", "-Wl,-rpath,")]
    libraries = ["-Wl,--copy-dt-needed-entries", "-lonnx", "-lonnx_proto", "-lprotobuf", "-lonnxlint-linter"]
    source = HERE / "own_onnx.cpp"
    run("c++", "-std=c++17", "-DONNX_ML=1", "-DONNX_NAMESPACE=onnx", "-DNDEBUG", source, *places, *libraries)
    assert run("./a.out").split() == [*["unknown-operator"] * 4, "accepted"]


def test_a_host_that_cannot_be_a_worker_is_told_so(unpacked):
    library = ctypes.CDLL(unpacked / LIBRARY)
    library.onnxlint_linter_open.restype = ctypes.POINTER(ctypes.c_char_p)  # `error` comes first.
    result = library.onnxlint_linter_open(None, ctypes.c_size_t(0), ctypes.byref(ctypes.c_void_p()))
    assert b"call `serve_if_worker` first" in result[0]
