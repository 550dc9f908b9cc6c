"""Valid models that would exhaust a naive analysis finish without an error, and say what they left unchecked."""

import numpy as np
import onnx
import onnx.parser
import pytest
from onnx import TensorProto, helper, numpy_helper

HEADER = '<ir_version: 8, opset_import: ["" : 17, "local" : 1]>'
FUNCTION = '<domain: "local", opset_import: ["" : 17, "local" : 1]>'


def doubling_concat():
    nodes = " ".join(f"s{i + 1} = Concat<axis = 0>(s{i}, s{i})" for i in range(40))
    return f"g (float[N,2] x) => (int64[?] s40) {{ s0 = Shape(x) {nodes} }}"


def doubling_functions():
    bodies = [f"{FUNCTION} F{i} (a) => (c) {{ b = local.F{i + 1}(a) c = local.F{i + 1}(b) }}" for i in range(40)]
    last = f"{FUNCTION} F40 (a) => (b) {{ b = Relu(a) }}"
    return "g (float[N,2] x) => (float[N,2] y) { y = local.F0(x) }" + " ".join([*bodies, last])


def doubling_expression():
    step = "a{0} = Div(n{0}, three) b{0} = Div(n{0}, five) n{1} = Add(a{0}, b{0})"
    nodes = " ".join(step.format(i, i + 1) for i in range(80))
    constants = "<int64 three = {3}, int64 five = {5}>"
    return f"g (float[N] x) => (float[?] y) {constants} {{ n0 = Shape(x) {nodes} y = ConstantOfShape(n80) }}"


def nested_growing_loops():
    body = "w0 = Concat<axis = 0>(v0, x)"
    for level in range(1, 25):
        inner = level - 1
        graph = (
            f"l (int64 i, bool c{inner}, v{inner}) => (d{inner}, w{inner}) {{ d{inner} = Identity(c{inner}) {body} }}"
        )
        body = f"w{level} = Loop<body = {graph}>(n, go, x)"
    return f"g (float[1,2] x, int64 n, bool go) => (float[?,2] w24) {{ {body} }}"


def huge_rank():
    return "g (float[N] x, int64[1000000000] shape) => (int64 y) { wide = Expand(x, shape) y = Size(wide) }"


def long_vector():
    return "g (int64[2000000000] x) => (int64[2000000000] y) { y = Add(x, x) }"


def high_degree():
    nodes = " ".join(f"n{i + 1} = Mul(n{i}, n0)" for i in range(6))
    return f"g (float[N] x) => (float[?] y) {{ n0 = Shape(x) {nodes} y = ConstantOfShape(n6) }}"


def computed_high_rank():
    axes = ",".join(map(str, range(64)))
    return f"g (float[N] x) => (int64 y) <int64[64] axes = {{{axes}}}> {{ wide = Unsqueeze(x, axes) y = Size(wide) }}"


def long_computed_list():
    parts = ", ".join(f"p{i}" for i in range(200))
    sizes = "sizes = ConstantOfShape<value = int64[1] {1}>(count)"
    return f"g (float[200] x) => (float[?] p0) <int64[1] count = {{200}}> {{ {sizes} {parts} = Split(x, sizes) }}"


def far_travelling_infinity():
    nodes = " ".join(f"v{i + 1} = Identity(v{i})" for i in range(1100))
    return f"g (float[2] x) => (float[2] y) <float[2] v0 = {{0, -inf}}> {{ {nodes} y = Mul(x, v1100) }}"


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        (doubling_concat, None),
        (doubling_functions, "calls and loops"),
        (doubling_expression, "formulas"),
        (high_degree, "formulas"),
        (nested_growing_loops, "calls and loops"),
        (huge_rank, None),
        (computed_high_rank, "more than 64 axes"),
        (long_computed_list, "more than 128 numbers"),
        (long_vector, None),
    ],
)
def test_an_exhausted_budget_is_said_and_is_no_fault(project, text, unchecked):
    project.write("model.onnx", onnx.parser.parse_model(HEADER + text()).SerializeToString())
    result = project.check("--memory-limit", "256", "--fail-on", "error", "model.onnx")
    assert result.files[0]["complete"]
    assert result.code == 0, result.findings
    remarks = result.files[0].get("not_checked", [])
    assert any(unchecked in remark for remark in remarks) if unchecked else not remarks, remarks


def test_an_infinity_is_followed_however_far_it_travels(project):
    project.write("model.onnxtxt", HEADER + far_travelling_infinity())
    result = project.check("model.onnxtxt", "--select", "numerics")
    assert (result.rules, result.files[0].get("skipped")) == (["non-finite-weight"], None)


def test_calls_that_nest_too_deep_are_not_checked(project):
    bodies = " ".join(f"{FUNCTION} F{i} (a) => (b) {{ b = local.F{i + 1}(a) }}" for i in range(130))
    graph = "g (float[N,2] x) => (float[N,2] y) <float[2,2] w = {1, 2, 3, 4}> { h = MatMul(x, w) y = local.F0(h) }"
    project.write("model.onnxtxt", f"{HEADER} {graph} {bodies} {FUNCTION} F130 (a) => (b) {{ b = Relu(a) }}")
    assert project.check("model.onnxtxt").files[0]["skipped"] == ["gates", "shapes"]


@pytest.mark.parametrize(
    ("count", "rules", "skipped"), [(70_000, ["index-out-of-range"], None), (2**22 + 1, [], ["shapes"])]
)
def test_a_long_table_of_indices_is_checked_or_said_not_to_be(project, count, rules, skipped):
    model = onnx.parser.parse_model(
        f"{HEADER} g (float[N,3] x) => (float[N,{count}] y) {{ y = Gather<axis = 1>(x, i) }}"
    )
    indices = np.zeros(count, np.int32)
    indices[-1] = 3
    model.graph.initializer.append(numpy_helper.from_array(indices, "i"))
    project.write("model.onnx", model.SerializeToString())
    result = project.check("model.onnx", "--select", "validity")
    assert (result.rules, result.files[0].get("skipped")) == (rules, skipped)


def test_the_indices_of_a_large_sparse_tensor_are_said_not_to_be_checked(project):
    count = 70_000
    model = onnx.parser.parse_model(f"{HEADER} g (float[{count}] x) => (float[{count}] y) {{ y = Add(x, w) }}")
    values, indices = (
        numpy_helper.from_array(np.ones(count, np.float32), "w"),
        numpy_helper.from_array(np.arange(count)),
    )
    model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, indices, [count]))
    project.write("model.onnx", model.SerializeToString())
    assert project.check("model.onnx").files[0]["skipped"] == ["indices"]


@pytest.mark.unsanitized
def test_a_fault_at_the_end_of_a_million_nodes_in_reverse_order(project):
    count = 1_000_000
    graph = helper.make_graph(
        [helper.make_node("Gather", [f"v{count}", "index"], ["y"], "last", axis=1)],
        "chain",
        [helper.make_tensor_value_info("v0", TensorProto.FLOAT, ["N", 3])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["N"])],
        [helper.make_tensor("index", TensorProto.INT64, [], [3])],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    for i in reversed(range(count)):
        model.graph.node.add(op_type="Relu", input=[f"v{i}"], output=[f"v{i + 1}"])
    project.write("chain.onnx", model.SerializeToString())
    assert sorted(project.check("chain.onnx").rules) == ["index-out-of-range", "unsorted-nodes"]
