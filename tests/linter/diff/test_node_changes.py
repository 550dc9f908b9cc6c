"""Which nodes `onnxlint diff` names."""

import random

import onnx
import pytest
import text_models
from model_history import diff, parse

SIGNATURE = "(float[4,6] x) => (float[4,6] y)"


def node_lines(project, old, new, *arguments):
    diff(project, old, new)
    lines = project.run("diff", "old.onnx", "new.onnx", *arguments).out.splitlines()
    return [" ".join(line.split()) for line in lines if line[4:].startswith("node ")]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("y = Softmax<axis = 1>(x)", "y = Softmax<axis = 0>(x)", "~ node y Softmax: axis = 1 -> axis = 0"),
        ("y = Softmax(x)", "y = Softmax<axis = 0>(x)", "~ node y Softmax: axis = -1 (default) -> axis = 0"),
        ("a = Neg(x) y = Abs(a)", "p = Neg(x) q = Relu(p) y = Abs(q)", "+ node q Relu, after p, before y"),
        ("a = Neg(x) b = Relu(a) y = Abs(b)", "p = Neg(x) y = Abs(p)", "- node b Relu, after p, before y"),
        (
            "a = Relu(x) y = Abs(a)",
            "s = Sigmoid(x) m = Mul(x, s) y = Abs(m)",
            "~ node m Relu -> Sigmoid, Mul, after input x, before y",
        ),
        (
            "a = Neg(x) b = Exp(a) y = Add(b, a)",
            "a = Neg(x) b = Exp(a) y = Add(b, x)",
            "~ node y Add: input 1 = a -> input 1 = x",
        ),
        (
            "k = Constant<value = float {0.5}>() y = Mul(x, k)",
            "c = Constant<value_float = 0.25>() y = Mul(x, c)",
            "~ node y Mul: input 1 = 0.5 -> input 1 = 0.25",
        ),
    ],
)
def test_one_edit_is_one_line(project, old, new, line):
    assert node_lines(project, parse(SIGNATURE, old), parse(SIGNATURE, new)) == [line]


def test_a_reshape_target_is_a_setting_and_no_weight(project):
    old, new = (
        parse(
            f"(float[4,6] x) => (float y) <int64[2] s = {{{target}}}>",
            "r = Reshape(x, s) y = ReduceSum<keepdims = 0>(r)",
        )
        for target in ("2, 12", "3, 8")
    )
    _, model = diff(project, old, new)
    assert (model["weights"], model["same_weights"], model["graph_changed"]) == ([], 0, True)
    node = [{"op_type": "Reshape", "name": "r"}]
    details = [{"name": "shape", "old": "[2, 12]", "new": "[3, 8]", "wiring": False}]
    assert model["nodes"] == [{"change": "changed", "places": [{"old": node, "new": node, "details": details}]}]


def test_what_an_opset_spells_otherwise_is_no_change(project):
    signature = "(float[4,6] x) => (float[4,1] y)"
    old = parse(signature, "s = Softmax(x) y = ReduceMax<axes = [1]>(s)")
    new = parse(signature + " <int64[1] a = {1}>", "s = Softmax<axis = -1>(x) y = ReduceMax(s, a)", opset=18)
    assert diff(project, old, new)[1]["nodes"] == []
    old.opset_import[0].version = 18
    assert node_lines(project, old, new) == ["~ node y ReduceMax: axes = [1] (attribute) -> axes = [1] (input)"]


def test_a_type_has_its_name_and_a_sum_has_no_order(project):
    old = parse(SIGNATURE, "a = Cast<to = 10>(x) b = Cast<to = 1>(a) y = Add(x, b)")
    new = parse(SIGNATURE, "a = Cast<to = 11>(x) b = Cast<to = 1>(a) y = Add(b, x)")
    assert node_lines(project, old, new) == ["~ node a Cast: to = float16 -> to = double"]


def test_a_default_that_an_opset_changes_is_a_change(project):
    old, new = (parse(SIGNATURE, "y = Softmax(x)", opset=opset) for opset in (12, 13))
    assert node_lines(project, old, new) == ["~ node y Softmax: axis = 1 (default) -> axis = -1 (default)"]


def layers(count, middle, prefix="v"):
    """Alike in all but their position: no weight and no name tells them apart."""
    nodes = (
        f"{prefix}a{i} = Tanh(h{i}) {prefix}b{i} = {middle(i)}({prefix}a{i}) h{i + 1} = Add(h{i}, {prefix}b{i})"
        for i in range(count)
    )
    return parse(f"(float[4,6] h0) => (float[4,6] h{count})", " ".join(nodes))


def test_one_change_in_thirty_layers_reads_as_one(project):
    old, new = (layers(30, lambda _, axis=axis: f"Softmax<axis = {axis}>") for axis in (1, 0))
    assert node_lines(project, old, new) == ["~ node vb* Softmax: axis = 1 -> axis = 0, 30 times"]
    assert "vb28 and vb29" in node_lines(project, old, new, "--no-fold")[0]


@pytest.mark.parametrize("seed", range(5))
def test_scattered_edits_are_found_exactly_whatever_the_names_and_the_order(project, seed):
    rng = random.Random(seed)
    edited = rng.sample(range(300), 40)
    edits = {index: rng.choice(["Elu<alpha = 2.0>", "Relu"]) for index in edited}
    new = layers(300, lambda index: edits.get(index, "Elu"), prefix="w")
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in new.graph.node]
    rng.shuffle(nodes)
    new.graph.ClearField("node")
    new.graph.node.extend(nodes)
    changes = diff(project, layers(300, lambda _: "Elu"), new)[1]["nodes"]
    found = {
        (change["change"], *(node["name"] for node in place["old"] + place["new"]))
        for change in changes
        for place in change["places"]
    }
    assert found == {("replaced" if op == "Relu" else "changed", f"vb{i}", f"wb{i}") for i, op in edits.items()}


def test_a_report_stays_short_when_every_node_changed(project):
    old = layers(200, lambda _: "Elu")
    assert len(node_lines(project, old, layers(200, lambda index: f"Elu<alpha = {index + 2}.0>"))) == 11
    chain = " ".join(f"h{i + 1} = Neg(h{i})" for i in range(200))
    (line,) = node_lines(project, old, parse("(float[4,6] h0) => (float[4,6] h200)", chain))
    assert "600 nodes (200 Add, 200 Elu, 200 Tanh) -> 200 nodes (200 Neg)" in line


def test_a_change_in_a_branch(project):
    branches = (
        "then_branch = t () => (float[4,6] a) {{ a = {}(x) }}, else_branch = e () => (float[4,6] b) {{ b = {}(x) }}"
    )
    old, new, swapped = (
        parse("(float[4,6] x, bool c) => (float[4,6] y)", f"y = If<{branches.format(*ops)}>(c)")
        for ops in (("Elu", "Neg"), ("Elu<alpha = 2.0>", "Neg"), ("Neg", "Elu"))
    )
    assert node_lines(project, old, new) == [
        "~ node a Elu: alpha = 1.0 (default) -> alpha = 2.0, in graph main/y.then_branch"
    ]
    assert [change["change"] for change in diff(project, old, swapped)[1]["nodes"]] == ["replaced"] * 2


def test_a_change_in_a_function_and_in_its_default(project):
    def model(default, axis):
        return text_models.parse(
            f"""g {SIGNATURE} {{ y = my.Block(x) }}
            <domain: "my", opset_import: ["" : 17]>
            Block <slope: float = {default}> (a) => (c) {{
              b = Elu<alpha: float = @slope>(a) c = Softmax<axis = {axis}>(b) }}""",
            imports=', "my" : 1',
        )

    assert node_lines(project, model(1.0, 1), model(2.0, 0)) == [
        "~ node c Softmax: axis = 1 -> axis = 0, in graph my.Block",
        "~ node my.Block function: slope = 1.0 -> slope = 2.0",
    ]


def test_a_cycle_and_an_undefined_name_are_compared(project):
    old, new = (parse(SIGNATURE, f"a = Add(x, b) b = {op}(a) y = Add(b, lost)") for op in ("Neg", "Abs"))
    assert node_lines(project, old, new) == ["~ node b Neg -> Abs, after a, before a and y"]


def test_names_of_nodes_stay_text_and_tokens_stay_hidden(project):
    token = "hf_" + "qWzKtRbNvLmXcPdYs" * 2
    new = parse(SIGNATURE, "a = Neg(x) b = Relu(a) y = Abs(b)")
    for node in new.graph.node:
        node.name = f"|`<img src=x>\n::error::\x1b {token}"
    for form in ("text", "markdown", "json"):
        diff(project, parse(SIGNATURE, "a = Neg(x) y = Abs(a)"), new, "--report", f"{form}=report")
        report = (project.folder / "report").read_text()
        assert "img src" in report
        assert not any(text in report for text in (token, "\x1b", "\n::"))
