"""The program under test repeats the reports of `ONNXLINT_REFERENCE`. `ONNXLINT_MODELS` names further folders."""

import json
import os
import subprocess

import pytest
from checkout import BINARY, ROOT

FOLDERS = [ROOT / "examples", *filter(None, os.environ.get("ONNXLINT_MODELS", "").split(os.pathsep))]


def reports_of(program, folder):
    # An emulator is slow, and that is no fault of a model.
    command = [program, "check", "--isolated", "--format=json", "--time-limit=0", "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return done.returncode, {file["path"]: file for file in json.loads(done.stdout)["files"]}


@pytest.mark.parametrize("folder", FOLDERS, ids=os.path.basename)
def test_the_reports_are_the_same(folder):
    code, reports = reports_of(BINARY, folder)
    expected_code, expected = reports_of(os.environ["ONNXLINT_REFERENCE"], folder)
    assert list(reports) == list(expected) != []
    assert [path for path in expected if reports[path] != expected[path]] == []
    assert code == expected_code
