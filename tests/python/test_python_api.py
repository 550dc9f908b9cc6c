"""The Python package, driving the build tree's program."""

import dataclasses
import html.parser
import inspect
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT

import onnxlint

pytestmark = pytest.mark.usefixtures("python_project")


def rules(report):
    return [finding.rule for finding in report.findings]


def test_every_flag_of_check_has_a_keyword(project):
    renamed = {"--stdin-filename": "name", "--no-fold": "fold", "--report": "reports", "--no-baseline": "baseline"}
    renamed |= {"--target": "targets", "--plugin": "plugins", "--source-root": "source_roots"}
    renamed |= {"--shape": "shapes", "--dim": "dims"}
    about_printing = {"--help", "--version", "--format", "--output", "--color"}
    flags = set(re.findall(r"^  (?:-\w,|   ) (--[a-z-]+)", project.run("check", "--help").out, re.MULTILINE))
    wanted = {renamed.get(flag, flag[2:].replace("-", "_")) for flag in flags - about_printing - {"--pre-commit"}}

    keywords = set(inspect.signature(onnxlint.check).parameters)
    assert keywords == wanted | {"model"}
    manual = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in keywords if f"`{name}`" not in manual or f" {name}: " not in onnxlint.check.__doc__] == []


def test_findings_hold_all_that_the_json_report_does(project):
    project.write("text.onnxtxt", '<ir_version: 8, opset_import: ["" : 17]> g (float a, float b) => (float a) {}')
    paths = [str(ROOT / "examples"), "text.onnxtxt"]
    files = project.check(*paths).files
    report = onnxlint.check(paths)

    def as_json(pairs):
        return {key: list(value) if key == "notes" else value for key, value in pairs if value is not None}

    expected = [{"path": file["path"], **finding} for file in files for finding in file["findings"]]
    assert len(expected) > 5
    assert [dataclasses.asdict(finding, dict_factory=as_json) for finding in report.findings] == expected
    assert [file.path for file in report.files] == [file["path"] for file in files]


def test_a_report_prints_as_the_command_does_and_pickles(project):
    project.model("naïve model.onnx", unused=[f"spare{number}" for number in range(9)])
    report = onnxlint.check(Path("naïve model.onnx"))

    assert f"{report}\n" == project.run("naïve model.onnx").out
    assert onnxlint.check("naïve model.onnx", fold=False).text == project.run("naïve model.onnx", "--no-fold").out
    assert repr(report) == "<Report of 1 file: 9 warnings>"
    assert pickle.loads(pickle.dumps(report)) == report


def test_raise_for_findings_follows_fail_on(project):
    project.model("good.onnx")
    project.model("bad.onnx", unused=["mask"])
    for passing in (onnxlint.check("good.onnx"), onnxlint.check("bad.onnx", fail_on="error")):
        passing.raise_for_findings()
        assert passing

    report = onnxlint.check("bad.onnx")
    assert not report
    with pytest.raises(onnxlint.FindingsError, match=r"(?s)^1 warning\n.*input `mask` has no effect") as raised:
        report.raise_for_findings()
    assert raised.type is onnxlint.FindingsError
    assert pickle.loads(pickle.dumps(raised.value)).report == report

    project.write(".onnxlint.toml", '[[model]]\npath = "bad.onnx"\nfail-on = "never"')
    assert onnxlint.check("bad.onnx").passed


def test_an_unfinished_analysis_never_passes(project):
    nodes = "\n".join(f"v{number + 1} = Relu(v{number})" for number in range(100_000))
    text = f'<ir_version: 8, opset_import: ["" : 17]> g (float v0) => (float v100000) {{ {nodes} }}'
    report = onnxlint.check(text.encode(), time_limit=1e-6, fail_on="never", select="unused-input")

    assert (report.complete, report.passed, report.exit_code) == (False, False, 2)
    with pytest.raises(onnxlint.IncompleteError, match="incomplete-analysis"):
        report.raise_for_findings()


def test_a_file_that_cannot_be_opened_never_passes(project):
    project.model("store/good.onnx")
    (project.folder / "store" / "gone.onnx").symlink_to("nowhere")
    report = onnxlint.check("store", fail_on="never")

    assert report.findings == ()
    assert len(report.failures) == 1
    with pytest.raises(onnxlint.IncompleteError, match=r"cannot read `store/gone\.onnx`"):
        report.raise_for_findings()


def test_options_reach_the_program(project):
    project.model("m.onnx", unused=["mask"])
    assert rules(onnxlint.check("m.onnx", ignore=["unused-input", "waste"])) == []
    assert rules(onnxlint.check("m.onnx", select="waste,opset", jobs=1, memory_limit=0)) == []
    assert rules(onnxlint.check("m.onnx", select="broken-contract", expect_inputs=("x", "mask"))) == []
    assert len(onnxlint.check("m.onnx", select="broken-contract", expect_inputs=[]).findings) == 2
    assert "`-z` is missing" in str(onnxlint.check("m.onnx", expect_outputs=["-z", "y"]))

    onnxlint.check("m.onnx", reports={"sarif": Path("m.sarif")})
    assert json.loads(Path("m.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "unused-input"

    project.write("quiet.toml", 'ignore = ["interface"]')
    assert onnxlint.check("m.onnx", config=Path("quiet.toml"))
    project.write(".onnxlint.toml", 'ignore = ["interface"]')
    assert onnxlint.check("m.onnx")
    assert not onnxlint.check("m.onnx", isolated=True)


@pytest.mark.parametrize("name", ["-", "--help", "rules", "caf\udce9.onnx"])
def test_a_path_is_never_taken_for_anything_else(project, name):
    project.model(name, unused=["mask"])
    assert rules(onnxlint.check(name)) == ["unused-input"]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("absent.onnx", {}, "cannot read 'absent.onnx': No such file"),
        (["m.onnx", "absent.onnx"], {}, "cannot read 'absent.onnx'"),
        ([], {}, "the list of paths is empty"),
        ("empty", {}, "no model found in `empty`"),
        ("m.onnx", {"select": ["unused-inptu"]}, "did you mean `unused-input`"),
        ("m.onnx", {"select": []}, "the list is empty"),
        ("m.onnx", {"fail_on": "fatal"}, "fatal"),
        ("m.onnx", {"jobs": 0}, "--jobs: expected a whole number"),
        ("m.onnx", {"memory_limit": -1}, "--memory-limit: expected a whole number"),
        ("m.onnx", {"config": "absent.toml"}, "absent.toml"),
        ("m.onnx", {"data_dir": "absent"}, "external data in `absent`"),
        ("m.onnx", {"name": "other.onnx"}, "`name` is for a model in memory"),
        ("m.onnx", {"expect_inputs": ["a,b"]}, "`expect_inputs` cannot take 'a,b'"),
        ("m.onnx", {"reports": {"json": "absent/m.json"}}, "cannot write `absent/m.json`"),
    ],
)
def test_usage_faults_name_their_cause(project, model, options, message):
    project.model("m.onnx")
    (project.folder / "empty").mkdir()
    with pytest.raises(onnxlint.UsageError, match=re.escape(message)):
        onnxlint.check(model, **options)


def test_text_from_a_model_stays_text_in_a_notebook(project):
    name = "</pre><script>alert(1)</script>&amp;"
    project.model("<img src=x>.onnx", unused=[f'"{name}"'])
    report = onnxlint.check(".")

    tags, text = set(), []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = text.append
    parser.feed(report._repr_html_())
    assert tags == {"pre", "b", "span"}
    assert "".join(text) == str(report)
    assert name in str(report)


def test_a_missing_or_killed_program_is_an_error(project, monkeypatch):
    monkeypatch.setenv("ONNXLINT_BINARY", "program")
    with pytest.raises(onnxlint.OnnxlintError, match="correct ONNXLINT_BINARY"):
        onnxlint.check(b"")
    project.write("program", "#!/bin/sh\nkill -KILL $$").chmod(0o755)
    with pytest.raises(onnxlint.OnnxlintError, match="was ended by signal 9"):
        onnxlint.check(b"")


def test_the_module_runs_as_the_command_with_only_the_standard_library(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    model = project.model("m.onnx", unused=["mask"]).read_bytes()
    done = subprocess.run([sys.executable, "-S", "-m", "onnxlint", "-"], input=model, capture_output=True, check=False)

    assert (done.returncode, done.stdout.decode()) == (1, project.run("-", input=model).out)
    assert onnxlint.__version__ == (ROOT / "VERSION").read_text().strip()
