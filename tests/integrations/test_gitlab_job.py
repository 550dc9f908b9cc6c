import json
import shutil

import pytest
from junitparser import JUnitXml

from .files import read_yaml

pytestmark = pytest.mark.unsanitized

JOB = read_yaml("integrations/gitlab/onnxlint.yml")["onnxlint"]


def run_job(checkout, shell="bash", **variables):
    """GitLab's runner puts all the lines into one script, for bash or else sh."""
    return checkout.run(shell, "-ec", "\n".join([*JOB["before_script"], *JOB["script"]]), **variables)


@pytest.mark.parametrize(("shell", "lfs"), [("bash", True), ("sh", False)])
def test_a_merge_request_that_loses_an_input_fails(origin, shell, lfs):
    if lfs:
        origin.use_lfs()
    base = origin.commit({"my models/m.onnx": "good.onnx", "other/m.onnx": "training.onnx"})
    origin.commit({"my models/m.onnx": "folded.onnx"})
    checkout = origin.check_out()
    done = run_job(
        checkout,
        shell,
        CI_MERGE_REQUEST_DIFF_BASE_SHA=base,
        ONNXLINT_PATHS="my models\r\n",
        ONNXLINT_DIFF_ARGUMENTS="--output\ndiff.txt",
        ONNXLINT_ARGUMENTS="--fail-on\nnever",
    )
    assert done.returncode == 1, done.stdout
    assert "breaking-change" in (checkout.folder / "diff.txt").read_text()
    reports = JOB["artifacts"]["reports"]
    quality = json.loads((checkout.folder / reports["codequality"]).read_text())
    findings = [entry for entry in quality if entry["check_name"] != "configuration"]
    assert {entry["location"]["path"] for entry in findings} == {"my models/m.onnx"}
    assert JUnitXml.fromfile(str(checkout.folder / reports["junit"])).tests > 0
    assert "lidar" in (checkout.folder / JOB["artifacts"]["paths"][0]).read_text()


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_only_new_findings_fail_a_merge_request_if_asked(origin, shell):
    base = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": origin.commit({"old.onnx": "training.onnx"})}
    only_new = base | {"ONNXLINT_NEW_FINDINGS_ONLY": "true"}
    origin.commit({"new.onnx": "good.onnx"})
    assert [run_job(origin, shell, **variables).returncode for variables in (base, only_new)] == [1, 0]
    origin.commit({"new.onnx": "training.onnx"})
    assert run_job(origin, shell, **only_new).returncode == 1
    assert run_job(origin, shell, **only_new, ONNXLINT_ARGUMENTS="--fail-on\nnever").returncode == 0
    assert run_job(origin, shell, ONNXLINT_NEW_FINDINGS_ONLY="yes").returncode == 2


def test_a_branch_pipeline_only_lints(origin):
    origin.commit({"m.onnx": "good.onnx"})
    assert run_job(origin).returncode == 0
    assert run_job(origin, ONNXLINT_PATHS="*.onnx").returncode == 2
    origin.commit({"m.onnx": "training.onnx"})
    assert run_job(origin).returncode == 1


def test_a_bare_package_name_is_refused(origin):
    done = run_job(origin, ONNXLINT_PACKAGE="onnxlint", PIP_NO_INDEX="1")
    assert (done.returncode, "must be a path or a URL" in done.stdout) == (2, True)


def test_a_build_from_git_is_kept_in_the_jobs_cache(origin, tmp_path):
    """With a stand-in for the source, whose build leaves a mark."""
    backend = f"""
import zipfile

def build_wheel(folder, *_, **__):
    open({str(tmp_path / "builds")!r}, "a").write("built ")
    name = "onnxlint-0-py3-none-any.whl"
    files = {{"METADATA": "Metadata-Version: 2.1\\nName: onnxlint\\nVersion: 0", "RECORD": ""}}
    files["WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any"
    with zipfile.ZipFile(f"{{folder}}/{{name}}", "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"onnxlint-0.dist-info/{{file}}", text)
    return name
"""
    project = b'[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    commit = origin.commit({"backend.py": backend.encode(), "pyproject.toml": project, "m.onnx": "good.onnx"})
    package = f"git+file://localhost{origin.folder}@{commit}"
    kept = tmp_path / "kept"
    [path] = JOB["cache"]["paths"]
    for number in range(2):
        checkout = origin.check_out()
        if number:
            shutil.copytree(kept, checkout.folder / path)
        done = run_job(checkout, ONNXLINT_PACKAGE=package, PIP_NO_INDEX="1", PIP_TARGET=str(tmp_path / f"site{number}"))
        assert done.returncode == 0, done.stdout
        if not number:
            shutil.copytree(checkout.folder / path, kept)
        shutil.rmtree(checkout.folder)
    assert (tmp_path / "builds").read_text() == "built "
