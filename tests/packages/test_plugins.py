"""Plugins are made against the installed packages alone, with the system's CMake and compiler."""

import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, run

BLOCK = re.compile(r"(?:as\s+`(?P<file>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<body>.*?)```", re.DOTALL)


def shell(script, prefix, expect=0, **variables):
    """What the script prints, with only the package and the system's programs at hand."""
    path = f"{prefix / 'bin'}:/usr/local/bin:{os.defpath}"
    return run("sh", "-ec", f"exec 2>&1\n{script}", env={"PATH": path, **variables}, expect=expect)


def test_the_tutorial(venv):
    """A `text` block after commands is part of what they print."""
    page = (ROOT / "docs" / "plugins.md").read_text()
    tutorial = page.partition("\n## Tutorial\n")[2].partition("\n## ")[0]
    printed = []
    for block in BLOCK.finditer(tutorial):
        if block["file"]:
            Path(block["file"]).write_text(block["body"])
        elif block["language"] == "sh":
            code = re.search(r"# exit code (\d)\n$", block["body"])
            printed.append(shell(block["body"], venv, expect=int(code[1]) if code else 0))
        else:
            assert block["body"].strip() in printed[-1]
    assert len(printed) == tutorial.count("```sh") > 0

    # The plugin has its own C++ library, and offers the program nothing to mix up with its own.
    plugin = "cpp/acme/build/acme_rules.so"
    assert "libstdc++" not in shell(f"readelf --dynamic {plugin}", venv)
    assert shell(f"nm --dynamic --defined-only {plugin}", venv).split()[2:] == ["onnxlint_plugin"]


def test_cmake_finds_the_wheel_by_itself(venv):
    shell("onnxlint new-plugin acme --language cpp; cmake -S acme -B build", venv)
    assert f"onnxlint_DIR:PATH={venv}/share/cmake/onnxlint\n" in Path("build/CMakeCache.txt").read_text()


def test_the_example_builds_against_the_archive(unpacked):
    shutil.copytree(ROOT / "examples" / "plugins" / "cpp", "npu")
    shell("cmake -S npu -B build; cmake --build build; ctest --test-dir build --output-on-failure", unpacked)
    assert "npu/idle-lanes" in shell("onnxlint --plugin build/npu.so --format npu/csv good.onnx", unpacked)


@pytest.mark.parametrize("runtime", ["", "-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL"])
def test_streams_and_exceptions_work_with_either_cxx_library(unpacked, runtime):
    shutil.copy(ROOT / "tests" / "plugins" / "survey.cpp", ".")
    include = '-I"$(onnxlint cmake-dir)/../../../include"'
    shell(f"c++ -std=c++20 -Wall -Wextra -Werror -shared -fPIC {runtime} {include} survey.cpp -o survey.so", unpacked)
    lint = "onnxlint --plugin survey.so --select survey/all good.onnx"
    assert "the main graph" in shell(lint, unpacked, expect=1)
    assert "no such layer" in shell(lint, unpacked, expect=2, THROW="rule")
