"""Every report names its configuration, and its signs of passing and failing agree with the exit code."""

import json
import re
from xml.etree import ElementTree

import pytest
from text_models import parse

import onnxlint

FORMATS = ["text", "concise", "json", "sarif", "sarif-strict", "github", "gitlab", "junit", "markdown", "html"]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", [["check"], ["audit", "--config", "pyproject.toml"]], ids=["check", "audit"])
def test_every_format_names_the_configuration(project, form, command):
    project.model("m.onnx", unused=["mask"])
    project.write("pyproject.toml", '[tool.onnxlint]\nignore = ["unused-input", "dead-node"]')
    result = project.run(*command, "m.onnx", "--format", form)
    assert result.code == 0
    assert "pyproject.toml" in result.out
    assert ("unused-input" if form in ("json", "junit") else "2 default rules are off") in result.out

    isolated = project.run("m.onnx", "--isolated", "--format", form).out
    assert "pyproject.toml" not in isolated
    assert not re.search("rules are off|rules_off", isolated)


def test_the_closing_line_counts_the_default_rules_that_are_off(project):
    project.model("sub/a.onnx")
    project.model("sub/b.onnx")
    project.write(".onnxlint.toml", 'ignore = ["dead-node"]\n[[model]]\npath = "sub/b.onnx"\nignore = ["unused-input"]')
    one = "Configuration: ../.onnxlint.toml\nLinted 1 file: no findings. 1 default rule is off.\n"
    assert project.run("a.onnx", cwd="sub").out == one
    assert project.run("sub").out.endswith(" 2 default rules are off for some or all files.\n")
    report = json.loads(project.check("sub", "--skip-weights").out)
    assert (report["config"], report["rules_off"]) == (".onnxlint.toml", ["dead-node", "unused-input"])


def test_the_python_report_has_the_configuration(python_project, project):
    project.model("m.onnx")
    project.write(".onnxlint.toml", 'ignore = ["dead-node"]')
    report = onnxlint.check("m.onnx")
    assert (report.config, report.rules_off) == (".onnxlint.toml", ("dead-node",))
    assert onnxlint.check("m.onnx", isolated=True).config is None


def junit_failures(text):
    return [case.get("classname") for case in ElementTree.fromstring(text).iterfind(".//testcase[failure]")]


@pytest.mark.parametrize("level", ["note", "warning", "error", "never"])
@pytest.mark.parametrize("severity", ["note", "warning", "error"])
def test_the_signs_agree_with_the_exit_code(project, severity, level):
    project.model("m.onnx", unused=["mask"])
    project.write(".onnxlint.toml", f'[rules.unused-input]\nseverity = "{severity}"')
    reports = ["--format", "junit", "--report", "html=r.html", "--report", "markdown=r.md"]
    result = project.run("m.onnx", "--fail-on", level, *reports)
    order = ["note", "warning", "error", "never"]
    fails = order.index(severity) >= order.index(level)
    assert result.code == fails
    assert junit_failures(result.out) == ["m.onnx"] * fails
    assert "`mask`" in result.out
    banner = re.search(r'<header class="(\w+)"', (project.folder / "r.html").read_text())[1]
    assert (banner in ("warning", "error")) == fails
    verdict = re.findall("The check (passes|fails)", (project.folder / "r.md").read_text())
    assert verdict == ([] if fails == (severity != "note") else ["fails" if fails else "passes"])


def test_junit_follows_the_level_of_each_file(project):
    project.model("lax.onnx", unused=["mask"])
    project.model("strict.onnx", unused=["mask"])
    project.write(".onnxlint.toml", '[[model]]\npath = "lax.onnx"\nfail-on = "never"')
    assert junit_failures(project.run(".", "--format", "junit").out) == ["./strict.onnx"]


@pytest.mark.parametrize(("level", "failed"), [("note", [".onnxlint.toml"]), ("never", [])])
def test_junit_follows_the_level_for_findings_in_the_configuration(project, level, failed):
    project.model("m.onnx")
    project.write(".onnxlint.toml", '[[allow]]\nrule = "dead-node"\nreason = "once"')
    result = project.run(".", "--format", "junit", "--fail-on", level)
    assert (result.code, junit_failures(result.out)) == (len(failed), failed)


def test_an_incomplete_run_is_a_junit_error_at_any_level(project):
    model = parse('g (float[2] x) => (float[2] y) <float[2] w = ["location" : "w"]> { y = Mul(x, w) }')
    result = project.run("-", "--format", "junit", "--fail-on", "never", input=model.SerializeToString())
    assert (result.code, ElementTree.fromstring(result.out).get("errors")) == (2, "1")
