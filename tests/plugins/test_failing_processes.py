"""A plugin's process that fails is named, ends the run with code 2, and costs no built-in finding."""

import contextlib
import json
import sys
from pathlib import Path

import pytest

RULE = """import os, subprocess, sys, time
from onnxlint.plugin import node_rule

@node_rule("acme/rule")
def rule(node, context):
    {}
"""
RULES = json.dumps({"type": "rules", "protocol": 1, "rules": [{"id": "acme/rule", "summary": "S."}]})


@pytest.fixture(autouse=True)
def _model(project):
    project.model("m.onnx", unused=["mask"])


def complaint_of(project, plugin, *flags):
    result = project.check("m.onnx", "--plugin", plugin, *flags)
    assert result.code == 2
    assert "unused-input" in result.rules
    failures = [finding for finding in result.findings if finding["rule"] == "incomplete-analysis"]
    text = "\n".join([result.err, *(line for each in failures for line in [each["message"], *each.get("notes", [])])])
    assert f"plugin `{plugin}`" in text
    return text


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("def broken(:", "SyntaxError: invalid syntax; at rules.py:1"),
        (
            "import absent",
            f"No module named 'absent'; at rules.py:1: import absent; the interpreter is `{sys.executable}`",
        ),
        ("raise SystemExit(0)", "SystemExit: 0"),
        ("import os; os._exit(0)", "its process ended with exit code 0 before it had answered"),
        ("", "it has no rules"),
        (RULE.replace('("acme/rule")', ""), "the decorator needs the rule's id"),
        (RULE.replace("context)", "context, limit)"), "keyword-only options with defaults"),
        (RULE.replace("context)", "context, *, limit=None)"), "the option `limit` must default to"),
        (RULE.replace("context)", "context, *, severity=1)"), "a setting that every rule has"),
        (RULE.replace('rule")', 'rule", severty="error")'), "a rule has no `severty`"),
        (RULE.replace('rule")', 'rule", severity="eror")'), "did you mean `error`?"),
        (RULE.replace('rule")', 'rule", operators=["relu"])'), "did you mean `Relu`?"),
        (RULE + RULE, "it has two rules called `acme/rule`"),
    ],
)
def test_a_plugin_that_does_not_load(project, source, complaint):
    project.write("rules.py", source)
    assert complaint in complaint_of(project, "rules.py", "--select", "unused-input,acme/rule")


def test_a_plugin_that_is_missing_or_cannot_be_run(project):
    project.write("text", "words")
    assert "No such file" in complaint_of(project, "rules.py")
    assert "Permission denied" in complaint_of(project, "./text")


@pytest.mark.parametrize(
    ("statement", "complaints"),
    [
        ("context.report(node, 'm'); 1 / 0", ["ZeroDivisionError", "at rules.py:6: ", "checking the `Relu` node"]),
        ("sys.exit(0)", ["SystemExit: 0"]),
        ("yield 'a finding'", ["returned a generator"]),
        ("context.report(None, 'm')", ["not at NoneType"]),
        ("os.abort()", ["its process crashed (signal 6"]),
        ("os.write(3, b'\\xff garbage\\n')", ["it broke the protocol with `\\xff garbage`"]),
        ("os.fork() and os._exit(3); time.sleep(600)", ["its process ended with exit code 3"]),
    ],
)
def test_a_rule_that_fails(project, statement, complaints):
    project.write("rules.py", RULE.format(statement))
    text = complaint_of(project, "rules.py")
    assert [each for each in complaints if each not in text] == [], text


@pytest.mark.unsanitized
@pytest.mark.parametrize("on_load", [True, False])
def test_a_plugin_that_hangs_is_ended_with_all_that_it_started(project, on_load):
    hang = "sleep 600 & echo $$ $! > pids; wait"
    answer = f"echo '{RULES}' >&3; read -r model <&3"
    project.write("rules", f"#!/bin/sh\n{'' if on_load else answer}\n{hang}").chmod(0o755)
    # This returns only once nothing holds the standard error that they share.
    assert "time limit" in complaint_of(project, "./rules", "--time-limit", "2")
    for number in (project.folder / "pids").read_text().split():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            assert Path(f"/proc/{number}/cmdline").read_bytes() == b""


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([RULES.replace(": 1", ": 2")], "it speaks version 2 of the protocol, and this onnxlint speaks version 1"),
        (["hello"], "it broke the protocol with `hello`: that is not a JSON object"),
        (["[" * 100_000], "not a JSON object"),
        (['{"type": "done"}'], "`hello` must be answered with `rules`"),
        (['{"type": "rules", "protocol": 1, "rules": [{"id": 3}]}'], "`id` takes text"),
        ([RULES, '{"type": "findings"}'], "did you mean `finding`?"),
        ([RULES, '{"type": "finding"}'], "`message` is missing"),
        ([RULES, '{"type": "finding", "message": "m", "node": 1}'], "the model has no node 1"),
        ([RULES, '{"type": "finding", "message": "m", "value": -1}'], "`value` takes a whole number"),
        ([RULES, '{"type": "read", "tensor": 0}'], "the model has no tensor 0"),
        ([RULES, '{"type": "finding", "message": "m"}'], "ended with exit code 0 before it had answered"),
    ],
    ids=lambda value: "" if isinstance(value, list) else None,
)
def test_a_program_that_breaks_the_protocol(project, lines, complaint):
    project.write("answers", "".join(f"{line}\n" for line in lines))
    project.write("rules", "#!/bin/sh\nexec cat answers >&3").chmod(0o755)
    assert complaint in complaint_of(project, "./rules")


def test_an_endless_line_is_cut_short(project):
    project.write("rules", "#!/bin/sh\nexec cat /dev/zero >&3").chmod(0o755)
    assert "more than 16 MiB" in complaint_of(project, "./rules")


def test_a_crash_on_one_model_does_not_spoil_the_next(project):
    project.model("z.onnx")
    project.write("rules.py", RULE.format("len(node.graph.inputs) == 1 or os._exit(1); context.report(node, 'seen')"))
    result = project.check("m.onnx", "z.onnx", "--plugin", "rules.py", "-j1")
    assert (result.code, [file["complete"] for file in result.files]) == (2, [False, True])
    assert result.files[1]["findings"][0]["message"] == "seen"


def test_the_fixture_runner_names_a_plugin_that_fails(project):
    project.write("rules.py", RULE.format("1 / 0"))
    project.write("acme/rule/a.onnxtxt", "g (float x) => (float y) { y = Relu(x) }")
    result = project.run("test", "--plugin", "rules.py", "acme")
    assert result.code == 2
    assert "plugin `rules.py` failed while checking `acme/rule`: ZeroDivisionError" in result.out


HOG = "data = b'x' * (300 << 20)"


@pytest.mark.parametrize(
    "source",
    [
        RULE.format(f"{HOG}; del data"),
        RULE.format(f"{HOG}; time.sleep(600)"),
        RULE.format(f'subprocess.run([sys.executable, "-c", "import time; {HOG}; time.sleep(600)"])'),
        f"{HOG}\n{RULE.format('pass')}",
    ],
    ids=["briefly", "for good", "in a child", "on load"],
)
def test_a_plugin_is_held_to_the_memory_limit(project, source):
    project.write("rules.py", source)
    assert "went over the memory limit of 200 MiB" in complaint_of(project, "rules.py", "--memory-limit", "200")


def test_the_memory_limit_leaves_room_for_numpy_and_follows_the_file(project):
    project.model("roomy.onnx")
    project.write(".onnxlint.toml", 'memory-limit = 128\n[[model]]\npath = "roomy.onnx"\nmemory-limit = 0')
    project.write("rules.py", "import numpy\n" + RULE.format("numpy.ones((200, 200)) @ numpy.ones((200, 200))"))
    assert [file["complete"] for file in project.check(".", "--plugin", "rules.py").files] == [True, True]
    project.write("rules.py", RULE.format(HOG))
    assert [file["complete"] for file in project.check(".", "--plugin", "rules.py").files] == [False, True]
