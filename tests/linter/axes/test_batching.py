"""What `inspect` and `diff` say of batching, held against ONNX Runtime."""

import json

import pytest
from oracle.batches import generated, keeps_samples_apart
from text_models import parse

SEEDS = 60


def batching(project, model):
    project.write("model.onnx", model.SerializeToString())
    return json.loads(project.run("inspect", "--format", "json", "model.onnx").out)["batching"]


def test_independent_is_never_wrong(project):
    verdicts = {True: [], False: [], None: []}
    for seed in range(SEEDS):
        for careless_step in (None, 0, 1):
            model = generated(seed, careless_step)
            is_apart, verdict = keeps_samples_apart(model), batching(project, model)
            assert verdict != "independent" or is_apart, (seed, careless_step)
            verdicts[is_apart].append(verdict)
    assert len(verdicts[None]) < SEEDS / 10
    assert verdicts[True].count("independent") > 0.9 * len(verdicts[True])
    assert verdicts[False].count("mixed") > 0.5 * len(verdicts[False]) > SEEDS / 4


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("g (float[batch,4] x) => (float[batch,4] y) { y = Softmax(x) }", "independent"),
        ("g (float[T,batch,4] x) => (float[T,batch,4] y) { y = Softmax<axis = 0>(x) }", "independent"),
        ("g (float[?,4] x, float[?,4] z) => (float[?,4] y) { y = Add(x, z) }", "independent"),
        ("g (float[batch,4] x) => (float y) { y = ReduceSum<keepdims = 0>(x) }", "mixed"),
        ("g (float[batch,4] x) => (uint8[batch,4] y) { y, scale, zero = DynamicQuantizeLinear(x) }", "mixed"),
        ("g (float[?,4] x) => (float[?,4] y) { y = Softmax<axis = 0>(x) }", "unknown"),
        ("g (float[time,4] x) => (float[time,4] y) { y = Relu(x) }", "unknown"),
        ("g (float[1,4] x) => (float[1,4] y) { y = Relu(x) }", "unknown"),
        ("g (float[batch,4] x) => (float[batch,4] y) { y = acme.Magic(x) }", "unknown"),
    ],
)
def test_the_verdict_follows_the_evidence(project, text, verdict):
    assert batching(project, parse(text, imports=', "acme" : 1')) == verdict


def save_softmax(project, name, axis):
    text = f"g (float[batch,4] x) => (float[batch,4] y) {{ [head] y = Softmax<axis = {axis}>(x) }}"
    project.write(name, parse(text).SerializeToString())


def test_inspect_says_where_samples_meet(project):
    save_softmax(project, "model.onnx", 0)
    assert "Batching\n  mixed  samples meet in `Softmax` node `head`\n" in project.run("inspect", "model.onnx").out


def test_mixing_that_is_new_breaks_callers(project):
    save_softmax(project, "apart.onnx", 1)
    save_softmax(project, "mixed.onnx", 0)
    result = project.run("diff", "apart.onnx", "mixed.onnx")
    assert result.code == 1
    assert "a sample's result now depends on the rest of its batch" in result.out
    assert "breaking-change" not in project.run("diff", "mixed.onnx", "apart.onnx").out
