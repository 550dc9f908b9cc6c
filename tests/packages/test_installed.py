"""Both packages do their job with nothing but themselves and glibc."""

import json
import re
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import VERSION, run

from devtool import environments

GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+|ld-linux.*")
BAKED_IN = "the input of the `lidar` branch was baked into the graph"


@pytest.fixture(params=["archive", "wheel"])
def bundle(request):
    if request.param == "archive":
        return request.getfixturevalue("unpacked")
    return next(request.getfixturevalue("venv").glob("lib/python*/site-packages/onnxlint/_bundle"))


def test_the_program_loads_nothing_but_glibc_and_names_no_folder_of_the_build(bundle):
    program = bundle / "bin" / "onnxlint"
    listing = run(program, env={"LD_TRACE_LOADED_OBJECTS": "1"})
    loaded = {Path(path).name for path in re.findall(r"=> (.+) \(0x", listing)}
    assert "libc.so.6" in loaded
    assert all(GLIBC.fullmatch(name) for name in loaded)
    assert "PATH from file" not in run("sh", "-c", '"$0" --version 2>&1', program, env={"LD_DEBUG": "libs"})


def test_every_way_in_lints_with_an_empty_environment(unpacked, venv, target, workplace):
    (workplace / "linked").symlink_to(venv / "bin" / "onnxlint")  # As pipx does.
    for command in (
        [unpacked / "bin" / "onnxlint"],
        [venv / "bin" / "onnxlint"],
        [venv / "bin" / "python", "-m", "onnxlint"],
        [target / "bin" / "onnxlint"],
        ["./linked"],
    ):
        assert BAKED_IN in run(*command, "folded.onnx", env={}, expect=1)
        assert run(*command, "good.onnx", env={}) == "Linted 1 file: no findings.\n"
        assert run(*command, "--version", env={}) == f"onnxlint {VERSION}\n"


def test_the_newest_onnx_makes_models_that_get_no_false_error(venv):
    script = """
import json, numpy, onnx, onnxlint
from onnx.helper import make_graph, make_model, make_node, make_tensor_value_info

weight = onnx.numpy_helper.from_array(numpy.linspace(-1, 1, 12, dtype="float32").reshape(4, 3), "w")
nodes = [make_node("MatMul", ["x", "w"], ["h"]), make_node("Relu", ["h"], ["r"]), make_node("Softmax", ["r"], ["y"])]
x, y, mask = (make_tensor_value_info(name, 1, ["N", size]) for name, size in [("x", 4), ("y", 3), ("mask", 1)])
sound = make_model(make_graph(nodes, "g", [x], [y], [weight]))
onnx.checker.check_model(sound, full_check=True)
onnx.save(sound, "new.onnx")
faulty = make_model(make_graph(nodes, "g", [x, mask], [y], [weight]))
reports = [onnxlint.check(model) for model in (sound, "new.onnx", faulty)]
print(json.dumps([[each.rule for each in report.findings if each.severity != "note"] for report in reports]))
"""
    assert json.loads(run(venv / "bin" / "python", "-c", script, env={})) == [[], [], ["unused-input"]]
    run(venv / "bin" / "onnxlint", "new.onnx", env={})


def test_the_wheel_is_typed_and_needs_nothing(wheel):
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(f"onnxlint-{VERSION}.dist-info/METADATA").decode()
        assert "onnxlint/py.typed" in archive.namelist()
    assert all("extra ==" in line for line in metadata.splitlines() if line.startswith("Requires-Dist"))
    assert wheel.name.startswith(f"onnxlint-{VERSION}-py3-none-manylinux_")


def test_the_platform_tag_names_the_newest_glibc_that_auditwheel_sees(wheel, unpacked):
    tag = wheel.stem.rpartition("-")[2]
    assert unpacked.name == f"onnxlint-{VERSION}-{tag}"
    verdict = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel).split())
    # It would say `linux` for an outside library or a newer processor.
    assert 'is consistent with the following platform tag: "manylinux_' in verdict
    assert tag.startswith(f"manylinux_2_{max(map(int, re.findall(r'GLIBC_2.([0-9]+)', verdict)))}_")


def test_the_program_runs_on_the_glibc_of_the_tag(unpacked):
    [glibc] = environments.BUILD.ensure().prefix.glob("*-linux-gnu/sysroot/lib64")
    [loader] = glibc.glob("ld-linux*")
    minor = re.search(r"version 2\.(\d+)", run(loader, "--version", env={}))[1]
    assert f"-manylinux_2_{minor}_" in unpacked.name

    with_glibc = [loader, "--inhibit-cache", "--library-path", glibc, unpacked / "bin" / "onnxlint"]
    assert BAKED_IN in run(*with_glibc, "folded.onnx", env={"LD_BIND_NOW": "1"}, expect=1)


def test_the_notices_cover_what_is_linked_and_what_is_compiled_in(unpacked, venv):
    notices = (unpacked / "share" / "doc" / "onnxlint" / "THIRD-PARTY-NOTICES.txt").read_text()
    assert next(venv.glob("lib/python*/site-packages/onnxlint-*/licenses/*")).read_text() == notices

    packages = set(re.findall(r"^=+\n(.+)\nLicence: ", notices, re.MULTILINE))
    assert packages >= {"libonnx", "yaml-cpp", "libprotobuf", "libabseil", "fmt", "libuv", "libstdc++ and libgcc"}
    assert packages >= {"cli11", "nlohmann_json", "tomlplusplus"}
    assert "catch2" not in packages
    for words in ("Apache License", "Niels Lohmann", "GCC RUNTIME LIBRARY EXCEPTION", "Version 3, 29 June 2007"):
        assert words in notices
    utf8_range = re.search(r"^--- libutf8_range(.*?)^===", notices, re.MULTILINE | re.DOTALL)[1]
    assert re.findall(r"Copyright .*", utf8_range) == ["Copyright 2022 Google LLC"]
    assert "Permission is hereby granted" in utf8_range
