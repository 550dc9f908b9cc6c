"""Custom operators whose schemas and shape rules are declared in TOML or Python."""

import json

import pytest

SIGNATURE = {
    "inputs": ["X: T[..., C, H]", "gain?: T[C]"],
    "outputs": ["Y: T[..., C, ceil_div(H, tile)]"],
    "attributes": ["tile: int = 2"],
}
TOML = '[[operator]]\nname = "acme.Pool"\ntypes.T = ["float", "float16"]\n' + "".join(
    f"{key} = {json.dumps(lines)}\n" for key, lines in SIGNATURE.items()
)
PYTHON = f"""from onnxlint.plugin import *
declare_operator("acme.Pool", types={{"T": ["float", "float16"]}}, **{SIGNATURE})
"""
FUNCTION = """from onnxlint.plugin import *

def infer(call):
    if call.attributes["times"] < 1:
        call.reject(f"`times` of {call} is below 1", fault="attribute", help="raise it")
    rows, columns = call.require_rank(0, 2)
    call.require_dim(0, 1, 4, "the number of corners")
    call.set_shape(0, [rows * call.attributes["times"] + 1, None, 28 // (9 - call.attributes["times"])])
    call.set_type(0, "int32")

declare_operator("acme.Repeat", inputs="X: float", outputs="Y: any", attributes="times: int", infer=infer)

@node_rule("a/b", operators="acme.Repeat")
def rule(node, context):
    context.report(node, f"{node.output(0).shape}")
"""


def model(project, body, inputs="float[N,3,9] x, float[3] g, float[4] h, int64[3,9] i"):
    header = '<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>\n'
    project.write("m.onnxtxt", f"{header}g ({inputs}) => (float[] out) {{\n{body}\nout = Cast<to = 1>(y) }}")


def lint(project, plugin, command="check"):
    flags = ["--plugin", plugin, "--ignore", "interface,incomplete-interface", "--format", "json"]
    return project.run(command, "m.onnxtxt", *flags)


@pytest.fixture(params=["ops.toml", "ops.py"])
def plugin(project, request):
    project.write(request.param, TOML if request.param == "ops.toml" else PYTHON)
    return request.param


def test_inference_goes_through_and_only_audit_notes_the_operator(project, plugin):
    model(project, "y = acme.Pool(x, g)")
    assert "float[N,3,5] y = " in project.run("dump", "m.onnxtxt", "--plugin", plugin).out
    assert lint(project, plugin).rules == []
    assert lint(project, plugin, "audit").rules == ["custom-operator"]
    model(project, "y = acme.Other(x)")
    assert lint(project, plugin).rules == ["custom-operator"]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("y = acme.Pool(x, h)", "shape-mismatch"),
        ("y = acme.Pool(g)", "shape-mismatch"),
        ("p = acme.Pool<tile = 3>(x) y = Add(p, h)", "shape-mismatch"),
        ("y = acme.Pool(i)", "type-mismatch"),
        ("y = acme.Pool<size = 2>(x)", "invalid-attribute"),
    ],
)
def test_the_built_in_rules_hold_a_node_to_it(project, plugin, body, rule):
    model(project, body)
    assert [(each["rule"], each["severity"]) for each in lint(project, plugin).findings] == [(rule, "error")]


def test_the_configuration_declares_one_without_trust(project):
    project.write(".onnxlint.toml", TOML)
    model(project, "y = acme.Pool(x, h)")
    assert project.check("m.onnxtxt", "--ignore", "interface,incomplete-interface").rules == ["shape-mismatch"]


def test_sizes_come_from_lists_and_from_the_elements_of_inputs(project):
    project.write(
        ".onnxlint.toml",
        """[[operator]]
        name = "acme.Crop"
        inputs = ["X: float[N, C, L]", "k: int64"]
        outputs = ["Y: float[N, min(k, C), L - edges[0] - edges[-1], ?]"]
        attributes = ["edges: ints = [1, 2]"]""",
    )
    model(project, "k = Constant<value_int = 2>() y = acme.Crop(x, k)")
    assert "float[N,2,6,?] y = " in project.run("dump", "m.onnxtxt").out


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("ceil_div(H, tile)", "H // tiles", "did you mean `tile`?"),
        ("ceil_div(H, tile)", "H / 2", "divide with `//`"),
        ("gain?: T", "gain?: flaot", "did you mean `float`?"),
        ("tile: int", "tile: integer", "attribute type"),
        ("acme.Pool", "Pool", "needs its domain"),
        ("acme.Pool", "com.microsoft.Pool", "cannot be declared"),
    ],
)
def test_an_unsound_declaration_is_refused(project, plugin, old, new, complaint):
    project.write(plugin, (project.folder / plugin).read_text().replace(old, new))
    model(project, "y = Relu(x)")
    result = lint(project, plugin)
    assert (result.code, complaint in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("times", "shape", "rule", "said"),
    [
        (2, "N,4", "a/b", "('2*N+1', None, 4)"),
        (0, "N,4", "invalid-attribute", "is below 1"),
        (2, "N,5", "shape-mismatch", "the number of corners"),
        (2, "N", "shape-mismatch", "rank"),
        (9, "N,4", "incomplete-analysis", "ZeroDivisionError"),
    ],
)
def test_a_shape_function_in_python(project, times, shape, rule, said):
    project.write("ops.py", FUNCTION)
    model(project, f"y = acme.Repeat<times = {times}>(x)", f"float[{shape}] x")
    result = lint(project, "ops.py")
    assert [each for each in result.findings if each["rule"] == rule and said in json.dumps(each)], result.out
