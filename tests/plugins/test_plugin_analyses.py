"""What plugins read of sizes, cost, axes, ranges and traits, and of attributes that are not written."""

import pytest
from native_plugins import MENDER

HEADER = '<ir_version: 8, opset_import: ["" : 17]>\n'
MODEL = """g (float[N,2,W] x) => (float[N,1,?] y) <float[1,2,3] w = {1, 2, 3, 4, 5, 6}, float[1,2,1] v = {1, 2}> {
  [conv] a = Conv(x, w)
  [squash] b = Sigmoid(a)
  [mix] y = Softmax<axis = 0>(b)
}"""

# As mender.cpp.
TELLER = """
from onnxlint.plugin import *

def shown(cost):
    return f"{cost.macs} {cost.flops}"

@model_rule("a/tell")
def tell(model, context):
    notes = [
        f"{each.name} {each.min} {each.max} {each.step} {str(each.accepts(7)).lower()} {each.text}"
        for each in model.dimensions().values()
    ]
    notes += [f"cost {shown(model.cost(N=1, W=8))}, {shown(model.cost())}"]
    context.report(model, "model", notes=[*notes, f"mixed {str(model.batching() == 'mixed').lower()}"])
    for node in model.graph.nodes:
        value = node.output(0)
        held, placement, kernel = value.range(), value.placement(), node.integers("kernel_shape")
        assert kernel == node.attributes.get("kernel_shape")
        context.report(node, node.name, notes=[
            f"size {value.shape[-1].at(W=64)}",
            f"cost {shown(node.cost({'N': 1}, W=8))}",
            f"range {held.low:g} {held.high:g} {str(bool(held.reaches)).lower()}",
            f"batch {placement.state} {placement.axis} {placement.origin.name if placement.origin else ''}",
            f"convolves {str(node.has_trait('convolves')).lower()}",
            f"kernel {kernel and list(kernel)} {str('kernel_shape' in node.attributes).lower()}",
        ])
"""


def notes_of(project, plugin):
    result = project.check("m.onnxtxt", "--plugin", plugin, "--select", "a/tell")
    assert (result.code, result.err) == (1, ""), result.out
    return {finding["message"]: [note.strip() for note in finding["notes"]] for finding in result.findings}


def assert_in_python(project, model, *assertions):
    project.write("m.onnxtxt", HEADER + model)
    head = "import math\nfrom onnxlint.plugin import *\n@model_rule('a/b')\ndef rule(model, context):\n"
    lines = ["v = {each.name: each for each in model.values}", *(f"assert {each}" for each in assertions)]
    project.write("rules.py", head + "".join(f"    {line}\n" for line in [*lines, "context.report(model, 'ran')"]))
    result = project.check("m.onnxtxt", "--plugin", "rules.py", "--select", "a/b")
    assert [(each["message"], each["notes"]) for each in result.findings] == [("ran", [])]


def matched(project, condition, *flags, model=MODEL, message="{name}"):
    project.write("m.onnxtxt", HEADER + model)
    project.write("rules.toml", f'[[custom]]\nid = "a/b"\nmessage = "{message}"\n{condition}')
    result = project.check("m.onnxtxt", "--plugin", "rules.toml", "--select", "a/b", *flags)
    assert result.err == ""
    return sorted(finding["message"] for finding in result.findings)


def test_python_and_cpp_know_the_same(project):
    project.write("m.onnxtxt", HEADER + MODEL)
    project.write("rules.py", TELLER)
    seen = notes_of(project, "rules.py")
    assert seen == notes_of(project, MENDER)
    assert {"W 3 None 1 true at least 3", "mixed true"} <= set(seen["model"])
    assert any(note.startswith("cost 36 ") and note.endswith(", None None") for note in seen["model"])
    assert {"size 62", "cost 36 72", "batch apart 0", "convolves true", "kernel [3] false"} <= set(seen["conv"])
    assert any(note.startswith("range 0 1 ") for note in seen["squash"])
    assert {"batch mixed None mix", "convolves false"} <= set(seen["mix"])


def test_a_size_is_still_text_and_can_be_evaluated(project):
    assert_in_python(
        project,
        'g (float[N,"time steps",3] x) => (float[] y) { y = Concat<axis = 0>(x, x) s = Shape(y) }',
        "v['y'].shape == ('2*N', 'time steps', 3) and isinstance(v['y'].shape[0], str)",
        "v['y'].shape[0] + '!' == '2*N!' and '!' + v['y'].shape[0] == '!2*N'",
        "v['y'].shape[0].at(N=4) == v['s'].elements[0].at(N=4) == 8 and v['y'].shape[0].at() is None",
        "math.prod(v['y'].shape).at({'time steps': 5}, N=4) == 120",
        "math.prod(v['y'].shape).dimensions == {'N', 'time steps'}",
        "ceil_div(v['y'].shape[0] - 1, 3).at(N=4) == 3 and min_size(v['y'].shape[0], 5).at(N=4) == 5",
        "v['y'].placement('time steps').axis == 1",
    )


def test_floats_have_their_elements(project):
    assert_in_python(
        project,
        """g (float[3] x) => (float[3] y) <float k = {0.1}, double d = {0.1}> {
          a = Constant<value_float = 0.1>()  b = Constant<value = float {2}>()
          c = Constant<value_floats = [0.1, 2.0]>()
          low = Constant<value = float {-inf}>()  half = Cast<to = 10>(b)  y = Mul(x, k)
        }""",
        "v['k'].elements == v['d'].elements == v['a'].elements == (0.1,) and v['c'].elements == (0.1, 2)",
        "repr(v['b'].elements) == repr(v['half'].elements) == '(2.0,)' and v['low'].elements == (-math.inf,)",
        "v['x'].elements is v['y'].elements is None",
    )


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ('match.trait = "convolves"', ["conv"]),
        ('match.trait = ["softmax", "layer"]', ["conv", "mix"]),
        ("match.macs.min = 1", []),
        ("match.outputs.0.bounds = { min = 0, max = 1 }", ["mix", "squash"]),
        ("match-value.batch-axis = 0", ["a", "b", "x"]),
    ],
)
def test_toml_reads_the_analyses(project, condition, expected):
    assert matched(project, condition) == expected


def test_toml_costs_follow_the_given_sizes(project):
    assert matched(project, "match.macs.min = 1", "--shape", "x=1,2,8", message="{macs}") == ["36"]


@pytest.mark.parametrize(
    ("condition", "node", "holds"),
    [
        ("kernel_shape.some.min = 3", "Conv(x, w)", True),
        ("kernel_shape = [3, 5]", "ConvTranspose(x, w)", True),
        ("kernel_shape.not = [3, 3]", "Conv(x, w)", True),
        ("kernel_shape = 1", "Conv(x, w)", False),
        ("kernel_shape.present = false", "Conv(x, w)", True),
        ("kernel_shape.not = 1", "Conv(x, unknown)", False),
        ("strides = [1, 1]", "Conv(x, w)", True),
        ("dilations = 1", "MaxPool<kernel_shape = [2, 2]>(x)", True),
        ("pads = [0, 0, 0, 0]", "Conv(x, w)", True),
        ("pads = 0", 'Conv<auto_pad = "SAME_UPPER">(x, w)', False),
        ("perm = [3, 2, 1, 0]", "Transpose(x)", True),
        ("axes = [0, 1, 2, 3]", "ReduceMean(x)", True),
        ("hidden_size = 5", "RNN(s, s, r)", True),
    ],
)
def test_an_attribute_matches_as_if_it_were_written(project, condition, node, holds):
    inputs = "float[N,2,8,8] x, float[2,2,3,5] w, float[] unknown, float[] s, float[1,5,5] r"
    model = f"g ({inputs}) => (float[] y) {{ [it] y = {node} }}"
    assert matched(project, f"match.attributes.{condition}", model=model) == ["it"] * holds
