"""Paths and open files as Windows has them."""

import json
import os
import shlex
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from text_models import parse

pytestmark = pytest.mark.only_windows

EMULATOR = shlex.split(os.environ["ONNXLINT_EMULATOR"])
FIXABLE = parse("g (float[N] x) => (float[N] y) { y = Relu(x)  dead = Abs(x) }").SerializeToString()
CONTRACT = "[[model]]\npath = 'models/*.onnx'\noutputs = ['logits']\n"


def with_drive(path):
    """Wine has the whole file system as its drive Z."""
    return str(path) if sys.platform == "win32" else "Z:" + str(path).replace("/", "\\")


def model_with_data_at(location):
    model = parse("g (float[N,3] x) => (float[N,3] y) { y = Mul(x, w) }")
    weights = numpy_helper.from_array(np.ones(3, np.float32), "w")
    weights.ClearField("raw_data")
    weights.data_location = onnx.TensorProto.EXTERNAL
    weights.external_data.add(key="location", value=location)
    model.graph.initializer.append(weights)
    return model.SerializeToString()


def test_every_spelling_of_a_path_gets_its_contract(project):
    full = with_drive(project.model("models/模型 é.onnx"))
    project.write(".onnxlint.toml", CONTRACT)
    for spelling in ("models\\模型 é.onnx", ".\\models", full, full[0].lower() + full[1:], f"\\\\?\\{full}"):
        result = project.check(spelling)
        assert result.rules == ["broken-contract"], spelling
        assert result.paths[0].endswith("models/模型 é.onnx")


def test_a_configuration_may_name_a_drive(project):
    project.model("models/a.onnx")
    project.write(".onnxlint.toml", CONTRACT.replace("models/", with_drive(project.folder / "models") + "\\"))
    assert project.check(".").rules == ["broken-contract"]


def test_sarif_has_the_uri_of_a_drive(project):
    full = with_drive(project.model("../a b.onnx", unused=["mask"]).resolve())
    [result] = json.loads(project.run("--format", "sarif", full).out)["runs"][0]["results"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == "file:///" + full.replace("\\", "/").replace(" ", "%20")


def test_a_long_path_is_searched_read_and_fixed(project):
    folder = "/".join(["a long name of a folder, of which there are many"] * 7)
    path = project.write(f"{folder}/m.onnx", FIXABLE)
    assert project.check(".").paths == [f"./{folder}/m.onnx"]
    assert project.run("--fix", f"{folder}/m.onnx").err == ""
    assert len(onnx.load(path).graph.node) == 1


@pytest.mark.parametrize(
    "location",
    [
        "C:\\w.bin",
        "C:w.bin",
        "\\w.bin",
        "\\\\?\\C:\\w.bin",
        "..\\w.bin",
        "sub\\..\\..\\w.bin",
        "NUL",
        "sub/con.bin",
        "COM1",
        "w.bin:hidden",
    ],
)
def test_external_data_stays_in_the_folder(project, location):
    for name in ("w.bin", "m/w.bin", "m/sub/w.bin"):
        project.write(name, np.ones(3, np.float32).tobytes())
    project.write("m/m.onnx", model_with_data_at(location))
    assert project.check("m/m.onnx").rules == ["unsafe-external-path"]


def test_external_data_in_a_subfolder_is_read(project):
    project.write("sub/w.bin", np.full(3, np.nan, np.float32).tobytes())
    project.write("m.onnx", model_with_data_at("sub/w.bin"))
    assert project.check("m.onnx").rules == ["non-finite-weight"]


def test_a_report_may_go_to_nul(project):
    project.model("m.onnx")
    result = project.run("m.onnx", "--output", "NUL")
    assert (result.code, result.out, result.err) == (0, "", "")


def test_a_file_that_another_program_holds_is_read_but_left_as_it_was(project):
    path = project.write("m.onnx", FIXABLE)
    python = os.environ.get("ONNXLINT_PLATFORM_PYTHON", sys.executable)
    holder = [*EMULATOR, python, "-c", "held = open('m.onnx', 'rb'); print(flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(holder, cwd=project.folder, **pipes) as other:
        other.stdout.readline()
        result = project.run("--fix", "m.onnx")
        other.communicate(b"\n")
    assert result.code == 2
    assert "is left as it was: cannot write the fixed model: Another program has it open" in result.err
    assert (path.read_bytes(), os.listdir(project.folder)) == (FIXABLE, ["m.onnx"])
