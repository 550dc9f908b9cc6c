"""`onnxlint.inspect`, `onnxlint.diff` and `onnxlint.targets`, and the sizes that all functions take."""

import inspect
import json
import pickle
import re

import numpy as np
import pytest
from checkout import ROOT
from model_history import Repository, linear, save
from text_models import parse

import onnxlint

pytestmark = pytest.mark.usefixtures("python_project")


@pytest.mark.parametrize("command", ["inspect", "diff", "targets"])
def test_every_flag_has_a_documented_keyword(project, command):
    renamed = {"--stdin-filename": "name", "--report": "reports", "--target": "targets", "--plugin": "plugins"}
    renamed |= {"--source-root": "source_roots", "--shape": "shapes", "--dim": "dims"}
    flags = set(re.findall(r"^  (?:-\w,|   ) (--[a-z-]+)", project.run(command, "--help").out, re.MULTILINE))
    flags -= {"--help", "--format", "--output", "--color"}
    wanted = {renamed.get(flag, flag[2:].removeprefix("no-").replace("-", "_")) for flag in flags}
    keywords = set(inspect.signature(getattr(onnxlint, command)).parameters)
    assert wanted <= keywords
    manual = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in keywords if f"`{name}`" not in manual] == []


def test_inspect_takes_a_file_or_a_model_in_memory(project):
    model = linear()
    path = save(project, "m.onnx", model)
    found = onnxlint.inspect(path)
    assert found == onnxlint.inspect(model) == onnxlint.inspect(model.SerializeToString())
    assert found == pickle.loads(pickle.dumps(found))
    assert found.json == json.loads(project.run("inspect", "--format=json", "m.onnx").out)
    assert found.inputs == (onnxlint.Value("x", "float", ("N", 8), "float[N,8]"),)
    assert (found.parameters, found.opsets, found.cost.macs) == (36, {"ai.onnx": 17}, "32*N")
    assert [(part.op_type, part.flops) for part in found.cost.heaviest_nodes] == [("MatMul", "64*N"), ("Add", "4*N")]


@pytest.mark.parametrize("sizes", [{"dims": {"N": 5}}, {"shapes": {"x": (5, 8)}}, {"shapes": {"x": np.array([5, 8])}}])
def test_sizes_turn_formulas_into_numbers(sizes):
    found = onnxlint.inspect(linear(), **sizes)
    assert (found.cost.macs, found.outputs[0].shape) == (160, (5, 4))


def test_inspect_gives_what_must_hold_between_dimensions():
    text = "g (float[a] x, float[b] y, float[c] z) => (w) { j = Concat<axis = 0>(x, y)  w = MatMul(j, z) }"
    found = onnxlint.inspect(parse(text))
    assert found.relations == tuple(found.json["relations"]) != ()


def test_a_scalar_has_the_empty_shape():
    assert onnxlint.inspect(parse("g (float[] x) => (y) { y = Neg(x) }"), shapes={"x": ()}).cost.flops == 1


def diff_with_itself(model, **options):
    return onnxlint.diff(model, model, **options)


@pytest.mark.parametrize("function", [onnxlint.check, onnxlint.inspect, onnxlint.targets, diff_with_itself])
def test_bad_sizes_are_named(function):
    with pytest.raises(onnxlint.UsageError, match="no dimension `batch`"):
        function(linear(), dims={"batch": 8})
    with pytest.raises(onnxlint.UsageError, match="2 axes"):
        function(linear(), shapes={"x": (1, 2, 3)})
    with pytest.raises(TypeError, match="a size of 'N' must be a whole number, not float"):
        function(linear(), dims={"N": 1.5})
    with pytest.raises(TypeError, match="the shape of 'x' must be a sequence"):
        function(linear(), shapes={"x": "1,8"})
    with pytest.raises(TypeError, match="`shapes` takes a mapping"):
        function(linear(), shapes=(1, 8))


@pytest.mark.parametrize("function", [onnxlint.inspect, onnxlint.targets])
def test_what_is_no_model_is_refused(function):
    with pytest.raises(onnxlint.UsageError, match="<model>"):
        function(b"<html></html>")


def test_diff_compares_models_in_memory():
    report = onnxlint.diff(linear(), linear(1, batch="1"))
    (model,) = report.models
    assert (bool(report), report.exit_code, model.path, model.new.parameters) == (False, 1, "<new>", 36)
    assert model.inputs == (onnxlint.Change("x", "changed", "float[N,8]", "float[1,8]"),)
    assert [change.name for change in model.weights] == ["w"]
    assert {finding.rule for finding in report.breaking_changes} == {"breaking-change"}
    assert "<new>" in str(report)
    assert "onnxlint-" not in str(report) + json.dumps(report.json)
    assert onnxlint.diff(linear(), linear(1))


def test_diff_of_files_is_the_commands(project):
    paths = [save(project, name, model).name for name, model in (("a.onnx", linear()), ("b.onnx", linear(name="z")))]
    report = onnxlint.diff(*paths)
    assert report.json == json.loads(project.run("diff", "--format=json", *paths).out)
    assert report.text == project.run("diff", *paths).out


def test_diff_compares_with_a_revision(project, monkeypatch):
    history = Repository.create(project)
    for name, value in history.environment.items():
        monkeypatch.setenv(name, value)
    save(project, "m.onnx", linear())
    history.commit()
    save(project, "m.onnx", linear(batch="1"))
    report = onnxlint.diff(base="HEAD")
    assert ([model.path for model in report.models], report.passed) == (["./m.onnx"], False)
    with pytest.raises(onnxlint.UsageError, match="no model in memory"):
        onnxlint.diff(linear(), base="HEAD")
    with pytest.raises(onnxlint.UsageError, match="there is no new model"):
        onnxlint.diff("m.onnx")


def test_targets_gives_a_verdict_for_each(project):
    recent = parse("g (float[4] x) => (float[4] y) { y = Relu(x) }", 23, 11)
    report = onnxlint.targets(recent, targets=["onnxruntime:1.18", "onnxruntime"])
    assert [verdict.verdict for verdict in report.verdicts] == ["fails", "runs"]
    assert report.verdicts[0].blocker.message
    assert not report

    save(project, "models/good.onnx", linear())
    assert onnxlint.targets("models", targets="onnxruntime")
    project.write("models/bad.onnx", "<html></html>")
    report = onnxlint.targets("models", targets="onnxruntime")
    assert ([model.path for model in report.models], len(report.failures), bool(report)) == (
        ["models/good.onnx"],
        1,
        False,
    )


def test_diff_gives_the_nodes_that_changed_and_the_cost():
    old, new = (
        parse(f"g (float[N,4] x) => (float[N,4] y) {{ {nodes} }}")
        for nodes in ("y = Softmax<axis = 1>(x)", "y = Softmax<axis = 0>(x)")
    )
    (model,) = onnxlint.diff(old, new, dims={"N": 3}).models
    assert model.nodes[0].details == (onnxlint.NodeDetail("axis", wiring=False, old="1", new="0"),)
    assert model.old.cost == model.new.cost == onnxlint.CostTotals(0, 60, 96, complete=True)
    assert model.sizes.old == model.sizes.new


def test_diff_fails_on_new_findings_if_asked():
    old, new = (parse(f"g (float[N] x, float[N] z) => (float[N] y) {{ y = Add(x, {other}) }}") for other in "zx")
    assert onnxlint.diff(old, new)
    report = onnxlint.diff(old, new, check=True)
    assert (report.passed, [finding.rule for finding in report.new_findings]) == (False, ["unused-input"])
