"""`measure`, and what `--measured` makes of its file."""

import json
import sys
import tracemalloc

import numpy as np
import onnx
import pytest
from text_models import parse

import onnxlint

pytestmark = pytest.mark.usefixtures("python_project")

NORM = """g ({0}[N,4] x) => ({0}[N,4] y) <{0} eps = {{{1}}}> {{
  [square] squares = Mul(x, x)
  [average] mean = ReduceMean<axes = [-1]>(squares)
  [guard] guarded = Add(mean, eps)
  [root] norm = Sqrt(guarded)
  [divide] y = Div(x, norm)
}}"""
HALF, SINGLE = NORM.format("float16", 168), NORM.format("float", 1e-5)


def feed(largest, dtype=np.float32):
    return {"x": np.array([[1, -2, 3, largest]], dtype)}


@pytest.fixture
def model(project):
    return project.write("model.onnx", parse(SINGLE).SerializeToString())


def test_the_file_has_the_extremes_over_all_runs(model):
    path = onnxlint.measure(model, (feed(largest) for largest in (4, 300, np.inf)))
    document = json.loads(path.read_text())
    assert path.name == "model.ranges.json"
    assert (document["format"], document["version"], document["runs"]) == ("onnxlint-ranges", 1, 3)
    assert document["values"]["squares"] == {"min": 1, "max": 90000, "infinities": 1}
    assert document["values"]["y"]["nans"] == 1


def test_a_hazard_becomes_a_number_or_goes_away(project):
    half = project.write("half.onnx", parse(HALF).SerializeToString())
    assert "256 or more" in onnxlint.check(half).findings[0].message
    assert not onnxlint.check(half, measured=onnxlint.measure(half, feed(200, np.float16))).findings
    (finding,) = onnxlint.check(half, measured=onnxlint.measure(half, feed(300, np.float16))).findings
    assert "`square` overflowed float16 in 1 element" in finding.message
    assert "`x` held -2 to 300" in finding.notes


def test_a_nan_that_was_measured_is_a_warning(project):
    path = project.write("root.onnx", parse("g (float[N,4] x) => (float[N,4] y) { y = Sqrt(x) }").SerializeToString())
    assert not onnxlint.check(path).findings
    (finding,) = onnxlint.check(path, measured=onnxlint.measure(path, feed(4))).findings
    assert (finding.rule, finding.severity) == ("nan-hazard", "warning")


@pytest.mark.parametrize(("largest", "kept"), [(4, []), (300, ["square", "average", "guard", "root", "divide"])])
def test_precision_goes_by_what_was_measured(project, model, largest, kept):
    ranges = onnxlint.measure(model, feed(largest))
    plan = project.run("precision", "model.onnx", "--format=json", "--measured", ranges.name)
    assert json.loads(plan.out)["keep_float32"] == kept


def test_a_fix_uses_the_measurements_and_says_that_they_have_lapsed(project):
    half = project.write("half.onnx", parse(HALF).SerializeToString())
    ranges = onnxlint.measure(half, feed(300, np.float16))
    result = project.run("half.onnx", "--fix", "--unsafe-fixes", "--measured", ranges.name)
    assert result.code == 0
    assert "before it was fixed" in result.out + result.err
    assert "Cast" in {node.op_type for node in onnx.load(half).graph.node}


@pytest.mark.parametrize("command", ["check", "precision", "dump"])
@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("g (float[N,4] x) => (float[N,4] y) { y = Relu(x) }", "that had 5 nodes, and this has 1"),
        (SINGLE.replace("Add", "Max"), "its operators, or the names of its values, were different"),
        (NORM.format("float", 0.5), "`eps` held 1e-05 there, and holds 0.5 here"),
    ],
)
def test_a_file_of_another_model_is_refused(project, model, command, other, reason):
    ranges = onnxlint.measure(model, feed(4))
    model.write_bytes(parse(other).SerializeToString())
    result = project.run(command, "model.onnx", "--measured", ranges.name)
    assert result.code == 2
    assert reason in result.err


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ('"runs": 1', '"runs": -1', "`runs` must be a whole number"),
        ('"max": 16.0', '"max": 0', "`min` and `max` of `squares`"),
        ('"weights"', "", "not JSON"),
        ("onnxlint-ranges", "other", "its `format` is not"),
    ],
)
def test_a_damaged_file_is_refused(project, model, old, new, complaint):
    ranges = onnxlint.measure(model, feed(4))
    ranges.write_text(ranges.read_text().replace(old, new))
    result = project.run("model.onnx", "--measured", ranges.name)
    assert result.code == 2
    assert complaint in result.err


def test_a_model_in_memory_is_left_as_it_is(project):
    proto = parse(SINGLE)
    with pytest.raises(onnxlint.UsageError, match="`output`"):
        onnxlint.measure(proto, feed(4))
    ranges = onnxlint.measure(proto, feed(4), project.folder / "ranges.json")
    assert proto == parse(SINGLE)
    assert not onnxlint.check(proto, measured=ranges).findings


@pytest.mark.parametrize(("feeds", "complaint"), [([], "is empty"), ([feed(4), {"z": np.ones(4)}], "run 2 failed")])
def test_nothing_is_written_unless_every_run_works(model, feeds, complaint):
    with pytest.raises(onnxlint.UsageError, match=complaint):
        onnxlint.measure(model, feeds)
    assert not model.with_suffix(".ranges.json").exists()


def test_another_file_is_not_overwritten(model):
    with pytest.raises(onnxlint.UsageError, match="holds no measured ranges"):
        onnxlint.measure(model, feed(4), model)


def test_the_missing_extra_is_named(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(onnxlint.OnnxlintError, match=r"onnxlint\[measure\]"):
        onnxlint.measure(model, feed(4))


def test_the_bar_counts_the_runs(model, capsys):
    onnxlint.measure(model, [feed(4)] * 2)
    assert capsys.readouterr().err == ""
    onnxlint.measure(model, [feed(4)] * 2, progress=True)
    assert capsys.readouterr().err.endswith("#] 2/2\n")


def test_memory_does_not_grow_with_the_data(model):
    def peak(runs):
        tracemalloc.start()
        onnxlint.measure(model, ({"x": np.ones((10_000, 4), np.float32)} for _ in range(runs)))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # The imports.
    assert peak(50) < 2 * peak(3)
