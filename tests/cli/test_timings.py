"""`--timings`: what it lists, and that its tables add up. How long anything takes is for the benchmarks."""

import re

import pytest

import onnxlint

ROW = re.compile(r" *(\d+\.\d\d)  (?: *\d+%    | {6})(\S.*)")


def tables(text):
    """Each heading's total, and its rows."""
    title, *blocks = text.rstrip("\n").split("\n\n")
    assert title == "Timings, in milliseconds"
    found = {}
    for block in blocks:
        (total, heading), *rows = (ROW.fullmatch(line).groups() for line in block.split("\n"))
        found[heading.split(",")[0]] = (float(total), {name: float(time) for time, name in rows})
    return found


@pytest.mark.parametrize("command", ["check", "audit"])
def test_timings_go_to_standard_error_and_change_no_report(project, command):
    project.model("a.onnx", unused=["mask"])
    project.model("b.onnx")
    plain, timed = project.run(command, "."), project.run(command, "--timings", ".")
    assert (timed.code, timed.out) == (plain.code, plain.out)
    assert (plain.code, plain.err) == (1, "")

    found = tables(timed.err)
    assert list(found) == ["The run", "The work on files", "Analyses", "Rules"]
    for total, rows in found.values():
        assert sum(rows.values()) == pytest.approx(total, abs=0.01 * len(rows))
    assert {"starting", "finding files", "linting", "writing reports"} < set(found["The run"][1])
    assert ("hashing files" in found["The run"][1]) == (command == "audit")
    work = found["The work on files"][1]
    assert (work["analyses"], work["rules"]) == (found["Analyses"][0], found["Rules"][0])
    assert {"Inference", "Liveness"} < set(found["Analyses"][1])


def test_only_the_rules_that_ran_are_listed_and_the_slowest_comes_first(project):
    project.model("m.onnx")
    _, rules = tables(project.run("--timings", "--select", "unused-input,dead-node", "m.onnx").err)["Rules"]
    assert set(rules) == {"unused-input", "dead-node"}
    assert list(rules.values()) == sorted(rules.values(), reverse=True)


def test_a_file_that_is_no_model_is_only_loaded(project):
    project.write("m.onnx", "<html>")
    found = tables(project.run("--timings", "m.onnx").err)
    assert list(found) == ["The run", "The work on files"]
    assert list(found["The work on files"][1]) == ["loading"]


def test_fixing_is_a_phase(project):
    project.model("m.onnx")
    assert "fixing" in tables(project.run("--timings", "--diff", "m.onnx").err)["The run"][1]


@pytest.mark.usefixtures("python_project")
def test_python_gets_the_tables_only_when_it_asks(project):
    project.model("m.onnx")
    assert onnxlint.check("m.onnx").timings == ""
    assert "unused-input" in tables(onnxlint.check("m.onnx", timings=True).timings)["Rules"][1]
