"""`--diff` shows every change that a fix makes."""

import pytest
from onnx import helper
from text_models import parse

PLAIN = "g (float[N,3] x) => (float[N,3] y) { t = Relu(x)  y = Neg(t) }"
HOME = "/home/ada/net.py"


def changed_lines(project, model):
    project.write("model.onnx", model.SerializeToString())
    result = project.run("--diff", "--unsafe-fixes", "model.onnx")
    assert (result.code, result.err) == (1, "")
    lines = result.out[result.out.index("@@") :].splitlines()
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def declare(name, shape):
    return lambda model: model.graph.value_info.append(helper.make_tensor_value_info(name, 1, shape))


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (declare("t", ["N", 7]), ["-value_info: float[N,7] t", "+value_info: float[N,3] t"]),
        (declare("gone", [1]), ["-value_info: float[1] gone"]),
        (lambda model: setattr(model.graph.node[0], "domain", "ai.onnx"), ["-domain: ai.onnx"]),
        (lambda model: setattr(model.opset_import[0], "domain", "ai.onnx"), ["-domain: ai.onnx"]),
        (lambda model: model.training_info.add(), ["-training_info"]),
        (
            lambda model: model.metadata_props.add(key="source", value=f"unchanged\n{'x' * 500} {HOME}"),
            [f"-metadata source: {'x' * 500} {HOME}", f"+metadata source: {'x' * 500} ~/net.py"],
        ),
    ],
)
def test_what_a_dump_leaves_out_is_shown(project, spoil, expected):
    model = parse(PLAIN)
    spoil(model)
    assert changed_lines(project, model) == expected


@pytest.mark.parametrize(
    "part",
    [
        lambda model: model,
        lambda model: model.graph,
        lambda model: model.graph.input[0],
        lambda model: model.graph.initializer[0],
        lambda model: model.graph.node[0],
        lambda model: model.graph.node[0].attribute[0],
        lambda model: model.functions[0],
    ],
)
def test_a_doc_string_is_shown_wherever_it_is(project, part):
    model = parse(
        """g (float[N,3] x) => (float[N,3] y) <float[3] w = {1,2,3}> { t = Softmax<axis = 1>(x)  y = my.F(t, w) }
        <domain: "my", opset_import: ["" : 17]> F (p, q) => (r) { r = Add(p, q) }""",
        imports=', "my" : 1',
    )
    part(model).doc_string = HOME
    assert changed_lines(project, model) == [f"-doc_string: {HOME}", "+doc_string: ~/net.py"]


def test_text_from_the_model_stays_text_and_keeps_its_secrets(project):
    token = "hf_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3o"
    model = parse(PLAIN)
    model.doc_string = f"{HOME}\n::error::\x1b[31m {token}"
    project.write("model.onnx", model.SerializeToString())
    out = project.run("--diff", "--unsafe-fixes", "model.onnx").out
    assert "doc_string: ::error::" in out
    assert token not in out
    assert "\x1b" not in out
