"""The fixes of plugins: what they can state, and that the host refuses those which do harm."""

import json
import re
import shutil

import numpy as np
import onnx
import pytest
from checkout import ROOT
from fixing import data, fix, run
from native_plugins import FUSION, MENDER
from text_models import parse

EXAMPLE = ROOT / "examples" / "plugins" / "fusion"
FUSERS = pytest.mark.parametrize("plugin", [str(EXAMPLE / "fusion.py"), FUSION], ids=["python", "cpp"])
MENDERS = pytest.mark.parametrize("plugin", ["mender.py", MENDER], ids=["python", "cpp"])

# As mender.cpp.
PYTHON_MENDER = """
import os
import numpy as np
from onnxlint.plugin import *

def edit_node(node, edit):
    x, y = node.input(0), node.output(0)
    if node.op_type == "Relu":
        edit.set_operator(node, "Clip")
        edit.set_input(node, 1, edit.add_tensor(0.0, name="low"))
    elif node.op_type == "Elu":
        edit.set_operator(node, "HardSigmoid")
        edit.remove_attribute(node, "alpha")
        edit.set_attribute(node, "beta", 1)
    elif node.op_type == "Dropout":
        edit.replace(y, x)
        edit.remove(node)
    elif node.op_type == "Softmax":
        parts = edit.add_node_with_outputs("Split", [x, edit.add_tensor(np.array([1, 3]))], node.attributes, count=2)
        joined = edit.add_node("Concat", parts[::-1], {"axis": np.int64(1)})
        edit.replace(y, edit.add_node("Transpose", [joined], {"perm": (0, 1)}))
    elif node.op_type == "Sign":
        filled = edit.add_node("ConstantOfShape", [edit.add_node("Shape", [x])], {"value": edit.add_tensor([0.5])})
        edit.replace(y, edit.add_node("com.microsoft.Gelu", [filled]))
    elif node.op_type == "Neg":
        edit.remove(node)
    elif node.op_type == "Abs":
        edit.replace(y, edit.add_node("Cast", [x], {"to": 7}))
    elif node.op_type == "Log":
        os._exit(3)
    else:
        raise RuntimeError("no idea")

@node_rule("a/mend", operators=["Relu", "Elu", "Dropout", "Softmax", "Sign", "Neg", "Abs", "Exp", "Log"])
def mend(node, context):
    context.report(node, f"{node} is unwanted", fix=Fix("mend it", lambda edit: edit_node(node, edit), safe=True))
"""
X = data(2, 4)


@pytest.fixture(autouse=True)
def _plugin(project):
    project.write("mender.py", PYTHON_MENDER)


def graph(body, stored="", outputs="float[N,4] y", **header):
    return parse(f"g (float[N,4] x) => ({outputs}) {stored and f'<{stored}>'} {{ {body} }}", **header)


def mended(project, model, plugin, rule="a/mend", *flags):
    fixed, rules = fix(project, model, "--plugin", plugin, "--select", rule, *flags)
    assert rules == {rule}
    onnx.checker.check_model(fixed, full_check=True)
    assert [each.name for each in fixed.graph.output] == [each.name for each in model.graph.output]
    return fixed


def operators(model):
    return [node.op_type for node in model.graph.node]


def refusal(project, model, *flags):
    path = project.write("model.onnx", model.SerializeToString())
    result = project.check("--fix", "--unsafe-fixes", *flags, "model.onnx")
    assert (result.code, path.read_bytes()) == (2, model.SerializeToString())
    return result.err


def toml_rule(project, text):
    project.write("rules.toml", f'[[custom]]\nid = "a/mend"\nmessage = "m"\nfix.title = "t"\n{text}')
    return "rules.toml"


@MENDERS
@pytest.mark.parametrize(
    ("body", "expected", "result"),
    [
        ("a = Relu(x) y = Relu(a)", ["Clip", "Clip"], np.maximum(X, 0)),
        ("y = Elu<alpha = 3.0>(x)", ["HardSigmoid"], np.clip(0.2 * X + 1, 0, 1)),
        ("a = Dropout(x) b = Dropout(a) c = Tanh(b) d = Dropout(c) y = Dropout(d)", ["Tanh"], np.tanh(X)),
        ("a = Softmax(x) y = Softmax(a)", ["Split", "Concat", "Transpose"] * 2, np.roll(X, -2, 1)),
        ("a = Sign(x) y = Sign(a)", ["Shape", "ConstantOfShape", "Gelu"] * 2, np.full_like(X, 0.345731)),
    ],
    ids=["input", "attributes", "removal", "nodes", "domain"],
)
def test_each_step(project, plugin, body, expected, result):
    fixed = mended(project, graph(body), plugin)
    assert operators(fixed) == expected
    assert len({each.domain for each in fixed.opset_import}) == len(fixed.opset_import)
    np.testing.assert_allclose(run(fixed, x=X)[0], result, atol=1e-5)


@MENDERS
def test_subgraphs_and_functions_are_fixed_too(project, plugin):
    text = """g (float[N,4] x, bool c) => (float[N,4] y) {
      a = Dropout(x)
      b = If(c) <then_branch = t () => (float[N,4] r) { r = Relu(a) },
                 else_branch = e () => (float[N,4] s) { s = Dropout(a) }>
      y = own.Block(b)
    }
    <domain: "own", opset_import: ["" : 17]>
    Block (p) => (q) { m = Relu(p) q = Dropout(m) }"""
    model = parse(text, imports=', "own" : 1')
    fixed = mended(project, model, plugin)
    assert not any(name in onnx.printer.to_text(fixed) for name in ("Relu", "Dropout"))
    for choice in (np.array(True), np.array(False)):
        np.testing.assert_array_equal(run(fixed, x=X, c=choice), run(model, x=X, c=choice))


@MENDERS
@pytest.mark.parametrize(
    ("operator", "why"),
    [("Neg", "does not replace `a`, which is still read"), ("Abs", "new `type-mismatch` error"), ("Exp", "no idea")],
)
def test_a_fix_that_breaks_the_model_is_refused_and_names_its_plugin(project, plugin, operator, why):
    model = graph(f"r = Relu(x) a = {operator}(r) y = Add(a, x)")
    said = refusal(project, model, "--plugin", plugin, "--select", "a/mend")
    assert "the fix of `a/mend` from plugin `" in said
    assert "mender." in said
    assert why in said
    assert project.check("model.onnx", "--plugin", plugin, "--select", "a/mend").code == 1


@MENDERS
def test_a_plugin_that_dies_only_in_its_fix_fails_the_run(project, plugin):
    model = graph("a = Relu(x) y = Log(a)")
    path = project.write("model.onnx", model.SerializeToString())
    result = project.run("--fix", "--plugin", plugin, "--select", "a/mend", "model.onnx")
    assert (result.code, path.read_bytes()) == (2, model.SerializeToString())
    assert re.search(r"plugin `\S*mender\.\w+` .*`a/mend`", result.out + result.err)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ('replace = "Flatten<axis = 0>(inputs.0)"', "would bring a new"),
        ('replace = "Gelu(inputs.0)"', "`Gelu`"),  # It came with opset 20.
        ('replace = "Relu(inputs.0)"', "does not make its findings go away"),
        ('inputs.0 = "outputs.0"', "would bring a new"),
        ("attributes.alpha = 1", "`invalid-attribute`"),
        ('replace = "Reshape(inputs.0, [0.5])"', "0.5 is no value of the type int64"),
    ],
)
def test_other_harm(project, change, why):
    plugin = toml_rule(project, f'match.op = "Relu"\nfix.{change}')
    said = refusal(project, graph("y = Relu(x)"), "--plugin", plugin)
    assert "from plugin `rules.toml`" in said
    assert why in said


def test_a_fix_is_unsafe_unless_it_says_otherwise(project):
    plugin = toml_rule(project, 'match.op = "Relu"\nfix.op = "Tanh"')
    model = graph("y = Relu(x)")
    assert fix(project, model, "--plugin", plugin) == (model, set())
    assert project.check("model.onnx", "--plugin", plugin).findings[0]["fix"]["safety"] == "unsafe"
    assert "+  float[N,4] y = Tanh(x)" in project.run("--diff", "--unsafe-fixes", "model.onnx", "--plugin", plugin).out


@pytest.mark.parametrize(
    ("rule", "body", "expected"),
    [
        ('pattern = "Neg(Neg(v))"\nfix.replace = "v"', "a = Neg(x) b = Neg(a) y = Tanh(b)", ["Tanh"]),
        ('pattern = "Min(Relu(v), 1)"\nfix.replace = "Clip(v, 0, 1)"', "a = Relu(x) y = Min(one, a)", ["Clip"]),
        (
            'pattern = "PRelu(v, const k)"\nfix.replace = "LeakyRelu<alpha = k.elements>(v)"',
            "y = PRelu(x, one)",
            ["LeakyRelu"],
        ),
        ('match.op = "Relu"\nfix.op = "Max"\nfix.inputs.1 = 0', "a = Relu(x) y = Mul(a, one)", ["Max", "Mul"]),
    ],
)
def test_toml_fixes(project, rule, body, expected):
    model = graph(body, "float one = {1}" if "one" in body else "")
    fixed = mended(project, model, toml_rule(project, rule + "\nfix.safe = true"))
    assert operators(fixed) == expected
    assert {each.name for each in fixed.graph.initializer} <= {name for node in fixed.graph.node for name in node.input}
    np.testing.assert_array_equal(run(fixed, x=X), run(model, x=X))


@pytest.mark.parametrize("element_type", ["float16", "bfloat16", "double", "int8", "bool"])
@pytest.mark.parametrize("wrap", ["np.array", "list"])
def test_new_tensors_are_converted_as_numpy_does(project, element_type, wrap):
    items = [1.0, 0.0] if element_type in ("int8", "bool") else [0.1, -1.00390625, 1.01171875, 3e-6, 1e38]
    source = f"""import numpy as np
from onnxlint.plugin import *
np.seterr(all="ignore")
@node_rule("a/mend", operators="Relu")
def rule(node, context):
    def write(edit):
        tensor = edit.add_tensor({wrap}({items}), "{element_type}")
        edit.replace(node.output(0), edit.add_node("Shape", [tensor]))
    context.report(node, "m", fix=Fix("t", write, safe=True))
"""
    project.write("rules.py", source)
    model = parse("g (int64[1] x) => (int64[1] y) { y = Relu(x) }")
    written = onnx.numpy_helper.to_array(mended(project, model, "rules.py").graph.initializer[0])
    assert written.dtype == onnx.helper.tensor_dtype_to_np_dtype(getattr(onnx.TensorProto, element_type.upper()))
    with np.errstate(all="ignore"):
        assert written.tobytes() == np.array(items).astype(written.dtype).tobytes()


def test_a_program_offers_a_fix_through_the_protocol(project):
    steps = [
        {"do": "add_tensor", "element_type": "float", "shape": [], "elements": [0]},
        {"do": "set_operator", "node": 0, "operator": "Max"},
        {"do": "set_input", "node": 0, "input": 1, "to": -1},
    ]
    rules = {"type": "rules", "protocol": 1, "rules": [{"id": "a/mend", "summary": "s", "pattern": "Relu(_)"}]}
    finding = {"type": "finding", "node": 0, "message": "m", "fix": {"title": "t", "safe": True, "steps": steps}}
    script = f"""#!/bin/sh
while read -r line <&3; do case $line in
  '{{"type": "hello"'*) echo '{json.dumps(rules)}' ;;
  '{{"type": "check"'*) echo '{json.dumps(finding)}'; echo '{{"type": "done"}}' ;;
esac >&3; done"""
    project.write("rules.sh", script).chmod(0o755)
    np.testing.assert_array_equal(run(mended(project, graph("y = Relu(x)"), "./rules.sh"), x=X)[0], np.maximum(X, 0))
    project.write("rules.sh", script.replace('"to": -1', '"to": -2'))
    assert "a value that it has not added" in refusal(project, graph("y = Relu(x)"), "--plugin", "./rules.sh")


def network():
    """Two blocks that share their weights, a grouped one with a bias, and a residual connection."""
    blocks = [("x", "w", "a", ""), ("r", "w", "b", ""), ("s", "v, bias", "y", "group = 4, ")]
    lines = [
        f"c{out} = Conv<{group}pads = [1, 1, 1, 1]>({source}, {weights})\n"
        f"{out} = BatchNormalization<epsilon = 0.001>(c{out}, {out}0, {out}1, {out}2, {out}3)\n"
        for source, weights, out, group in blocks
    ]
    body = f"{lines[0]} r = Relu(a) {lines[1]} s = Add(b, x) {lines[2]}"
    model = parse(f"g (float[N,8,6,6] x) => (float[N,8,6,6] y) {{ {body} }}")
    random = np.random.default_rng(0)
    tensors = {"w": random.normal(0, 0.1, (8, 8, 3, 3)), "v": random.normal(0, 0.1, (8, 2, 3, 3)), "bias": data(8)}
    tensors |= {f"{out}{index}": random.uniform(0.5, 1.5, 8) for out in "aby" for index in range(4)}
    model.graph.initializer.extend(onnx.numpy_helper.from_array(t.astype("float32"), n) for n, t in tensors.items())
    return onnx.shape_inference.infer_shapes(model)


@FUSERS
def test_the_example_folds_batch_normalization(project, plugin):
    model, x = network(), data(3, 8, 6, 6)
    fixed = mended(project, model, plugin, "fusion/conv-batch-norm", "--unsafe-fixes")
    assert operators(fixed) == ["Conv", "Relu", "Conv", "Add", "Conv"]
    assert len(fixed.graph.initializer) == 6
    np.testing.assert_allclose(run(fixed, x=x), run(model, x=x), atol=1e-5, rtol=0)
    assert project.check("model.onnx").findings == []


@FUSERS
def test_it_folds_weights_that_are_external(project, plugin):
    onnx.save(network(), project.folder / "model.onnx", save_as_external_data=True, size_threshold=0)
    result = project.check("model.onnx", "--plugin", plugin, "--unsafe-fixes", "--fix-output", "out.onnx")
    assert (result.code, result.err) == (0, "")
    fixed, x = onnx.load(project.folder / "out.onnx"), data(3, 8, 6, 6)
    assert "BatchNormalization" not in operators(fixed)
    np.testing.assert_allclose(run(fixed, x=x), run(network(), x=x), atol=1e-5, rtol=0)


@FUSERS
def test_the_example_passes_its_fixtures(project, plugin):
    assert project.run("test", "--plugin", plugin, str(EXAMPLE / "tests")).out == "2 fixtures passed.\n"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("{6, 14}", "{6, 14.01}", "14.01"),
        ("y = Conv(c, folded, b2)", "y = Conv<dilations = [2]>(c, folded, b2)", "dilations = [2]"),
        ("y = Conv(c, folded, b2)", "y = Conv(x, folded, b2)", "the input `x`"),
        ("z = Add(e, f)", "z = Add(e, f) extra = Relu(x)", "5 nodes"),
        ("z = Add(e, f)", "z = Add(e, ", "the expected model does not load"),
    ],
)
def test_a_fixture_fails_if_the_fix_gives_another_model(project, old, new, complaint):
    shutil.copytree(EXAMPLE / "tests", project.folder / "tests")
    expected = project.folder / "tests/fusion/conv-batch-norm/blocks.fixed.onnxtxt"
    expected.write_text(expected.read_text().replace(old, new))
    result = project.run("test", "--plugin", FUSION, "tests")
    assert (result.code, complaint in result.out) == (1, True), result.out


def test_a_fixture_without_an_expected_model_still_tries_the_fix(project):
    header = '<ir_version: 8, opset_import: ["" : 17]>\n'
    project.write("tests/a/mend/m.onnxtxt", header + "g (float[4] x) => (float[4] y) {\n y = Abs(x)  # expect: Abs\n}")
    result = project.run("test", "--plugin", MENDER, "tests")
    assert (result.code, "would bring a new" in result.out) == (1, True), result.out
