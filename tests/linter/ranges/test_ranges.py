"""What the analysis knows, where it is told more or less, and the commands that show it."""

import json

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator
from text_models import parse

PIXELS = "g (float[N,3] x) => (int8[N,3] y) { y = Cast<to = 3>(x) }"


def save(project, text, **options):
    return project.write("model.onnx", parse(text, **options).SerializeToString())


def state(project, ranges):
    project.write(".onnxlint.toml", f'[[model]]\npath = "model.onnx"\nranges = {{ {ranges} }}\n')


def range_of(project, name, *arguments):
    graphs = json.loads(project.run("dump", "--ranges", "--format=json", "model.onnx", *arguments).out)["graphs"]
    values = (value for graph in graphs for node in graph["nodes"] for value in node["outputs"])
    return next(value["range"] for value in values if value["name"] == name)


@pytest.mark.parametrize(
    ("body", "low", "high"),
    [
        ("m = ReduceMax<axes = [1]>(x)  d = Sub(x, m)  y = Exp(d)", 0, 1),
        ("m = ReduceMax<axes = [1]>(x)  d = Sub(x, m)  e = Exp(d)  y = ReduceSum(e, last)", 1, 4),
        ("t = Tanh(x)  y = Mul(t, t)", 0, 1),
        ("s = Mul(x, x)  m = ReduceMean<axes = [1]>(s)  g = Add(m, one)  r = Sqrt(g)  y = Div(x, r)", -2, 2),
        ("c = Less(x, one)  w = Where(c, one, x)  y = Reciprocal(w)", 0, 1),
    ],
)
def test_relations_bound_what_intervals_alone_do_not(project, body, low, high):
    save(project, f"g (float[N,4] x) => (float[N,M] y) <float one = {{1}}, int64[1] last = {{1}}> {{ {body} }}")
    found = range_of(project, "y")
    assert (found["min"], found["max"]) == pytest.approx((low, high), abs=0.05)


def test_a_value_in_a_function_covers_every_call(project):
    calls = "g () => (float a, float b) <float p = {2}, float q = {-3}> { a = my.Twice(p)  b = my.Twice(q) }"
    function = '<domain: "my", opset_import: ["" : 17]> Twice (v) => (w) { w = Add(v, v) }'
    save(project, f"{calls}\n{function}", imports=', "my" : 1')
    assert [(range_of(project, name)["min"], range_of(project, name)["max"]) for name in "abw"] == [
        (4, 4),
        (-6, -6),
        (-6, 4),
    ]


def test_the_contract_bounds_an_input_and_is_evidence(project):
    save(project, PIXELS)
    assert project.check("model.onnx").rules == []
    state(project, "x = { min = 0, max = 255 }")
    assert project.check("model.onnx").rules == ["lossy-cast"]
    assert "# 0 to 255" in project.run("dump", "--ranges", "model.onnx").out


def test_a_range_for_no_input_is_reported(project):
    save(project, PIXELS)
    state(project, "xx = { min = 0, max = 255 }")
    (finding,) = project.check("model.onnx").findings
    assert (finding["rule"], "`xx`" in finding["message"]) == ("broken-contract", True)
    refusal = project.run("precision", "model.onnx")
    assert (refusal.code, "unknown input `xx`" in refusal.err) == (2, True)


def test_skipping_the_weights_reads_none(project):
    model = parse("g (float16[N,128] x) => (float16[N,128] y) { t = Tanh(x)  h = MatMul(t, w)  y = Relu(h) }")
    weights = np.random.default_rng(0).normal(0, 1e4, (128, 128)).astype(np.float16)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "w"))
    project.write("model.onnx", model.SerializeToString())
    assert project.check("model.onnx").rules == ["float16-overflow"]
    skipped = project.run("model.onnx", "--skip-weights", "--timings")
    assert (skipped.code, "Ranges" in skipped.err, "Weights" in skipped.err) == (0, True, False)


def test_the_analysis_does_not_run_unless_a_rule_has_a_question(project):
    save(project, "g (float[N,4] x) => (float[N,4] y) { s = Sigmoid(x)  m = Mul(x, s)  y = Softmax(m) }")
    timings = project.run("model.onnx", "--timings").err
    assert "Inference" in timings
    assert "Ranges" not in timings


def test_precision_lists_the_nodes_with_their_reasons(project):
    save(
        project,
        """g (float[N,4] x, float[N,4] z) => (float[N,4] y, float[N,4] w) {
          [tiny] eps = Constant<value = float {1e-12}>()
          [length] norm = ReduceL2<axes = [1]>(x)
          [floor] guarded = Max(norm, eps)
          [divide] unit = Div(x, guarded)
          [plain] y = Relu(unit)
          [grow] e = Exp(z)
          total = ReduceSum(e)
          [share] w = Div(e, total)
        }""",
    )
    plan = json.loads(project.run("precision", "--format=json", "model.onnx").out)
    assert plan["keep_float32"] == ["tiny", "floor", "divide", "grow", "share"]
    assert [reason["cause"] for reason in plan["reasons"]] == ["epsilon", "exponential"]
    assert plan["unnamed"] == ["total"]
    text = project.run("precision", "model.onnx").out
    assert text.startswith("Keep 6 of 8 nodes in float32.")
    assert "a guard of 1e-12 would be 0" in text


def test_the_fix_computes_in_float32_and_is_unsafe(project):
    path = save(
        project,
        """g (float16[N,4] x) => (float16[N,4] y, float16[N,4] z) <float16 eps = {168}, float16[N,4] squares> {
          squares = Mul(x, x)
          mean = ReduceMean<axes = [-1]>(squares)
          guarded = Add(mean, eps)
          norm = Sqrt(guarded)
          z = Add(x, norm)
          y = Div(x, norm)
        }""",
    )
    feed = {"x": np.array([[600, 0, 0, 0]], np.float16)}
    with np.errstate(over="ignore"):
        assert ReferenceEvaluator(str(path)).run(["y"], feed)[0][0, 0] == 0
    assert project.run("model.onnx", "--fix").code == 1
    assert project.run("model.onnx", "--fix", "--unsafe-fixes").code == 0
    onnx.checker.check_model(path, full_check=True)
    y, z = ReferenceEvaluator(str(path)).run(None, feed)
    assert (y.dtype, y[0, 0], z[0, 0]) == (np.float16, 2, 900)
    assert project.check("model.onnx").rules == []
