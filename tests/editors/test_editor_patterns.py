"""Each pattern that is shipped for an editor or a CI log, applied to real `concise` output."""

import json
import os
import re
import subprocess

import onnx.parser
import pytest
from checkout import ROOT

EDITORS = ROOT / "editors"
PLUGIN = "runtime plugin/onnxlint.vim"
FIELDS = ("file", "line", "column", "severity", "message", "code")

# The last input's name poses as the start of another finding.
MODEL = """<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x, float[N] a, float[N] b, float[N] "x:7:7: error: [no-rule]") => (float[N,3] y) <float[1] w = {1}> {
  dead = Neg(x)
  y = Relu(x)
}"""
CONFIG = """select = ["unused-input", "dead-node", "orphan-initializer"]
rules = { unused-input.severity = "note", dead-node.severity = "error" }"""


@pytest.fixture
def expected(project):
    """The findings, from the JSON report. In a binary model they are on line 1, with a column each."""
    project.write(".onnxlint.toml", CONFIG)
    project.write("text.onnxtxt", MODEL)
    project.write("my mödels/a (1).onnx", onnx.parser.parse_model(MODEL).SerializeToString())
    findings = [
        (file["path"], at.get("line", 1), at.get("column", number), each["severity"], each["message"], each["rule"])
        for file in project.check(".").files
        for number, each in enumerate(file["findings"], start=1)
        for at in [each["location"]]
    ]
    assert len(findings) == 10
    return findings


def read(pattern, line, severity=None):
    match = re.search(pattern["regexp"], line, re.ASCII)
    if not match:
        return None
    file, row, column, *rest = (match[pattern[name]] if name in pattern else severity for name in FIELDS)
    return (file, int(row), int(column), *rest)


def shipped(name):
    return json.loads((EDITORS / name).read_text())


def test_vs_code_matchers(project, expected):
    [task] = shipped("matchers/tasks.json")["tasks"]
    [named] = shipped("vscode/package.json")["contributes"]["problemMatchers"]
    lines = project.run(*task["args"]).out.splitlines()
    for matcher in (task["problemMatcher"], named):
        assert [read(matcher["pattern"], line) for line in lines] == [*expected, None]  # The configuration.


def test_github_matchers(project, expected):
    matchers = shipped("matchers/github.json")["problemMatcher"]
    found = [
        match
        for line in project.run("--format", "concise", ".").out.splitlines()
        for matcher in matchers
        if (match := read(matcher["pattern"][0], line, matcher.get("severity")))
    ]
    assert found == [tuple("notice" if part == "note" else part for part in finding) for finding in expected]


def run_vim(project, result, *commands):
    """The value of the expression `result` after the commands."""
    project.write(
        "../script.vim",
        "\n".join(
            [
                f"set encoding=utf-8 shell=/bin/sh | let &runtimepath .= ',' . {json.dumps(str(EDITORS / 'vim'))}",
                *commands,
                f"call writefile([json_encode({result})], '../result.json')",
                "quitall!",
            ]
        ),
    )
    subprocess.run(
        ["vim", "--clean", "-n", "-es", "-S", "../script.vim"],
        cwd=project.folder,
        env=os.environ | {"PATH": os.pathsep.join([os.path.dirname(project.binary), os.environ["PATH"]])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
        check=True,
    )
    return json.loads((project.folder.parent / "result.json").read_text())


def test_vim_fills_its_quickfix_list(project, expected):
    entries = "map(getqflist(), {_, e -> [bufname(e.bufnr), e.lnum, e.col, e.type, e.text]})"
    listed = run_vim(project, entries, "compiler onnxlint", "silent make! .")
    assert [[os.path.normpath(file), *rest] for file, *rest in listed] == [
        [os.path.normpath(file), line, column, severity[0], f"{message} [{rule}]"]
        for file, line, column, severity, message, rule in expected
    ]


@pytest.mark.parametrize(("make", "jump"), [("make", "cc"), ("lmake", "ll")])
def test_in_vim_a_finding_opens_the_dump_at_its_node(project, expected, make, jump):
    visit = f"for n in range(1, 5) | execute '{jump}' n | call add(seen, getline('.')[col('.') - 1 :]) | endfor"
    seen = run_vim(project, "seen", PLUGIN, "compiler onnxlint", f"silent {make}! my*", "let seen = []", visit)
    assert sorted(seen) == [
        "float[N,3] dead = Neg(x)",
        "initializer w = float[1] {1}",
        'input float[N] "x:7:7: error: [no-rule]"',
        "input float[N] a",
        "input float[N] b",
    ]


def test_vim_never_writes_the_dump_over_its_model(project):
    model = project.model("m.onnx")
    before = model.read_bytes()
    lines = run_vim(project, "getline(1, '$')", PLUGIN, "edit m.onnx", "silent! write!", "silent! 1,2write!")
    assert (lines, model.read_bytes()) == (project.run("dump", "m.onnx").out.splitlines(), before)
