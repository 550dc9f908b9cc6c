"""The example of a server that checks uploads with the library."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from checkout import BINARY, ROOT
from hostile import random_node, save_graph
from text_models import parse

PROGRAM = Path(BINARY).with_name("upload-check")


@pytest.fixture
def upload(project):
    shutil.copy(ROOT / "examples" / "upload_check" / "policy.toml", project.folder)

    def post(body):
        done = subprocess.run(PROGRAM, input=body, cwd=project.folder, capture_output=True, check=True)
        head, _, report = done.stdout.decode().partition("\n\n")
        return int(head.split()[1]), json.loads(report)

    return post


@pytest.mark.parametrize(("name", "status"), [("good.onnx", 201), ("folded.onnx", 422), ("export.py", 422)])
def test_an_upload_gets_the_report_of_the_command_line(project, upload, name, status):
    body = project.write("upload.onnx", (ROOT / "examples" / "fusion" / name).read_bytes()).read_bytes()
    assert upload(body) == (status, json.loads(project.check("--config", "policy.toml", "upload.onnx").out))


def test_an_upload_does_not_make_the_server_read_its_data(project, upload):
    project.write("w.bin", b"\0\0\xc0\x7f")
    model = parse('g (float[N] x) => (float[N] y) <float[1] w = ["location": "w.bin"]> { y = Add(x, w) }')
    project.write("upload.onnx", model.SerializeToString())
    assert "non-finite-weight" in project.check("upload.onnx").rules
    status, report = upload(model.SerializeToString())
    assert status == 422
    assert "non-finite-weight" not in [finding["rule"] for finding in report["files"][0]["findings"]]


def test_an_upload_does_not_make_the_server_read_its_source(project, upload):
    project.write("server.py", "y = noise(x)\n")
    node = random_node("noise", "x", "y", 'File "server.py", line 1, in forward\n    y = noise(x)')
    save_graph(project.folder / "upload.onnx", [node])
    assert '"in_workspace": true' in project.check("--config", "policy.toml", "upload.onnx").out
    report = json.dumps(upload((project.folder / "upload.onnx").read_bytes())[1])
    assert '"in_workspace": false' in report
    assert '"in_workspace": true' not in report
