"""Structural faults with every rule on, and those that a fixture cannot hold."""

import onnx.parser
import pytest

HEADER = '<ir_version: 8, opset_import: ["" : 17, "local" : 1]>'


def graph(nodes, initializers="", outputs="float[N,2] y"):
    return f"{HEADER} g (float[N,2] x) => ({outputs}) {initializers} {{ {nodes} }}"


def function(name, nodes):
    return f'<domain: "local", opset_import: ["" : 17, "local" : 1]> {name} (a) => (b) {{ {nodes} }}'


def faults(project, text):
    project.write("m.onnx", onnx.parser.parse_model(text).SerializeToString())
    return [finding for finding in project.check("m.onnx").findings if finding["severity"] != "note"]


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("undefined-value", graph("h = Add(x, w) y = Relu(typo)", "<float[2] w = {1, 2}>")),
        ("undefined-value", graph("renamed = Relu(x)")),
        ("redefined-value", graph("y = Relu(x) y = Shape(x)")),
        ("redefined-value", f"{HEADER} g (float[N] x, float[N] x) => (float[N] y) {{ y = Relu(x) }}"),
        ("graph-cycle", graph("h = Add(x, y) y = Relu(h)")),
        ("graph-cycle", graph("h = Relu(x) y = Relu(y)")),
        ("unsorted-nodes", graph("y = Relu(h) h = Relu(x)")),
        ("empty-graph", graph("y = Relu(x)", outputs="")),
        ("empty-graph", graph("")),
        ("malformed-tensor", graph("y = Reshape(x, s)", "<int64[2] s = {7}>")),
        ("invalid-function", graph("y = local.F(x)") + function("F", "b = local.F(a)")),
    ],
)
def test_one_fault_is_one_finding(project, rule, text):
    assert [finding["rule"] for finding in faults(project, text)] == [rule]


def test_only_a_text_model_may_have_lost_its_data_in_print(project):
    text = graph("y = Add(x, w)", "<float[2] w = {}>")
    (binary,) = faults(project, text)
    project.write("m.onnxtxt", text)
    (printed,) = [each for each in project.check("m.onnxtxt").findings if each["rule"] == "malformed-tensor"]
    assert binary["message"] == printed["message"] == "initializer `w` is float[2], but holds no data"
    assert "printer" in printed["notes"][0]
    assert not binary.get("notes")


@pytest.mark.parametrize(
    ("depth", "expected"),
    [(100, []), (101, ["nest 101 deep"]), (10_001, ["has 10001 functions", "nest 10001 deep"])],
)
def test_the_limits_of_the_checker_on_functions(project, depth, expected):
    chain = "".join(function(f"F{i}", f"b = local.F{i + 1}(a)") for i in range(1, depth))
    found = faults(project, graph("y = local.F1(x)") + chain + function(f"F{depth}", "b = Relu(a)"))
    assert [finding["severity"] for finding in found] == ["warning"] * len(expected)
    for text in expected:
        assert any(text in finding["message"] for finding in found)


def test_a_name_that_recurs_far_apart_is_found(project):
    names = ["" if index % 7 == 0 else f"[n{index % 290}]" for index in range(292)]
    nodes = " ".join(f"{name} v{index + 1} = Neg(v{index})" for index, name in enumerate(names))
    (found,) = faults(project, graph(f"v0 = Relu(x) {nodes} y = Relu(v292)"))
    assert found["message"] == "2 nodes of the main graph are named `n1`"
