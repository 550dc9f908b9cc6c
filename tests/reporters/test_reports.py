"""Every report format, through the real binary, on names and paths that could break it."""

import json
import os
import re
import unicodedata
from urllib.parse import unquote_to_bytes

import pytest
from hostile import NAMES, PATH_NOT_UTF8, PATHS, save_chain, save_model
from onnx import TensorProto, helper
from sarif_checks import check_github, check_standard

CONCISE_LINE = re.compile(r"^(.+?):(\d+):(\d+): (error|warning|note): (.*) \[([\w/.-]+)\]$")
FORMATS = ["text", "concise", "json", "sarif", "sarif-strict", "github", "gitlab", "junit", "markdown", "html"]


@pytest.fixture
def report(project):
    """Lints paths in the project and returns the report, which must be valid UTF-8."""

    def run(form, *arguments, exit_code=1):
        result = project.run("--isolated", "--select", "unused-input,file", "--format", form, *arguments)
        assert result.code == exit_code, result.err
        return result.out

    return run


@pytest.fixture
def hostile(project):
    """The paths of models that each have an unused input of every name in NAMES."""
    paths = [*PATHS, PATH_NOT_UTF8]
    for path in paths:
        save_model(project.folder / path, NAMES)
    return paths


@pytest.mark.parametrize("form", FORMATS)
def test_nothing_in_a_report_steers_a_terminal_or_a_ci_runner(project, hostile, form):
    save_chain(project, "chain.onnx")
    for command in ("check", "audit"):
        paths = ["chain.onnx", *hostile, "missing\n::error::##[x]\x1b.onnx"]
        result = project.run(command, "--format", form, "--no-fold", *paths)
        assert result.code == 2
        assert result.out.count("größe_图像") >= len(hostile)
        assert "##[" not in result.out
        assert "##vso[" not in result.out
        assert not [each for each in set(result.out) - {"\n"} if unicodedata.category(each) in ("Cc", "Cf", "Zl")]
        for line in result.out.split("\n"):
            is_ours = form == "github" and re.match(r"::(error|warning|notice) (file|title)=", line)
            assert is_ours or not line.lstrip().startswith("::")


@pytest.mark.parametrize("form", FORMATS)
def test_every_report_says_what_was_skipped_or_baselined(project, form):
    project.model("m.onnx", ["a", "b", "c"])
    assert project.run("baseline", "m.onnx", "--output", "known.json").code == 0
    said = ['"skipped": ["weights"]', '"baselined": 3'] if form == "json" else ["--skip-weights", " in the baseline"]
    result = project.run("--format", form, "--skip-weights", "--baseline", "known.json", "m.onnx")
    assert result.code == 0
    if form.startswith("sarif"):
        result.out = json.dumps(json.loads(result.out)["runs"][0]["invocations"])
    assert all(text in result.out for text in said)
    assert form == "json" or re.search("3 (findings are )?in the baseline", result.out)


def test_one_run_writes_every_format_as_separate_runs_do(project):
    save_chain(project, "chain.onnx")
    assert project.run("chain.onnx", *(f"--report={form}={form}.out" for form in FORMATS)).code in (0, 1)
    for form in FORMATS:
        assert (project.folder / f"{form}.out").read_text() == project.run("--format", form, "chain.onnx").out


def test_concise_has_one_line_and_one_position_for_each_finding(report, hostile):
    matches = [CONCISE_LINE.match(line) for line in report("concise", *hostile).splitlines()]
    assert all(matches)
    assert len(matches) == len({match.group(1, 2, 3) for match in matches}) == len(hostile) * len(NAMES)
    assert {"with space.onnx", "c:d,e.onnx", "./::error::forged.onnx"} <= {match[1] for match in matches}


def test_json_keeps_paths_as_given(report, hostile):
    document = json.loads(report("json", *hostile))
    assert sorted(file["path"] for file in document["files"]) == sorted([*PATHS, "caf\\xe9.onnx"])
    subjects = {finding["subject"] for finding in document["files"][0]["findings"]}
    assert {"{0} {} }{", 'quote" back\\slash', "\\xff\\xc0\\xaf\\xe2\\x82"} <= subjects
    assert document["summary"]["warnings"] == len(hostile) * len(NAMES)


@pytest.mark.parametrize("form", ["sarif", "sarif-strict"])
def test_sarif_is_valid_and_its_uris_lead_back_to_the_files(report, hostile, project, form):
    empty = project.write("empty.onnx", b"")
    log = json.loads(report(form, *hostile, empty))
    check_standard(log)
    if form == "sarif":
        check_github(log)
    (run,) = log["runs"]
    assert run["invocations"] == [{"executionSuccessful": True}]
    uris = {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]}
    assert {os.fsdecode(unquote_to_bytes(uri)) for uri in uris} == {*hostile, f"file://{empty}"}


@pytest.mark.parametrize("form", ["sarif", "sarif-strict"])
def test_sarif_points_at_python_and_relates_the_model(project, form):
    save_chain(project, "chain.onnx")
    log = json.loads(project.run("--format", form, "--select", "random-operator", "chain.onnx").out)
    check_standard(log)
    if form == "sarif":
        check_github(log)
    elsewhere, found, *_ = log["runs"][0]["results"]
    assert elsewhere["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "chain.onnx"
    assert "relatedLocations" not in elsewhere
    python, model = found["locations"][0]["physicalLocation"], found["relatedLocations"][0]["physicalLocation"]
    assert (python["artifactLocation"]["uri"], python["region"]["startLine"]) == ("src/a%20b.py", 2)
    assert model["artifactLocation"]["uri"] == "chain.onnx"
    assert ("byteOffset" in model["region"]) == (form == "sarif-strict")


def test_a_strict_sarif_region_is_the_bytes_of_the_declaration(report, project):
    project.model("m.onnx", ["mask"])
    (result,) = json.loads(report("sarif-strict", "m.onnx"))["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region.keys() == {"byteOffset", "byteLength"}
    declared = (project.folder / "m.onnx").read_bytes()[region["byteOffset"] :][: region["byteLength"]]
    assert declared == helper.make_tensor_value_info("mask", TensorProto.FLOAT, ["N", 3]).SerializeToString()


def test_a_path_that_cannot_be_opened_shows_in_the_report(report, project):
    project.model("clean.onnx")
    assert report("text", "clean.onnx", exit_code=0).startswith("Linted 1 file: no findings.")

    def with_missing(form):
        return report(form, "clean.onnx", "missing.onnx", exit_code=2)

    assert with_missing("text").endswith("error: the run is incomplete: 1 path could not be checked\n")
    assert "missing.onnx" in json.loads(with_missing("json"))["failures"][0]
    log = json.loads(with_missing("sarif"))
    check_standard(log)
    check_github(log)
    (invocation,) = log["runs"][0]["invocations"]
    (notification,) = invocation["toolExecutionNotifications"]
    assert not invocation["executionSuccessful"]
    assert notification["level"] == "error"
    assert "missing.onnx" in notification["message"]["text"]


def test_no_fold_shows_what_text_folds(report, project):
    project.model("m.onnx", [f"unused{index}" for index in range(20)])
    folded = report("text", "m.onnx")
    assert folded.count("warning[unused-input]") == 3
    assert "... and 17 more `unused-input` warnings" in folded
    assert report("text", "--no-fold", "m.onnx").count("warning[unused-input]") == 20
