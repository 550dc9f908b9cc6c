"""The profiles that come from probes, without their runtimes: what they say, and how conditions are found."""

import json

import onnx
import pytest
from targets.backends import probes
from targets.measured import evidence, mutations, samples
from targets.measured.features import describe
from targets.ort.registry import Operator

IMAGE_NET = "c = Conv<kernel_shape=[3,3]>(X, w[2,4,3,3], w[2]); r = Relu(c); GlobalAveragePool(r)"
FREE_BATCH = IMAGE_NET.replace("X", "in[N,4,6,8]")
SQUEEZE_IF_ONE = (
    "a = Neg(in[1,4]); k = Identity({0}); If<then_branch=t () => (float[4] p) { p = Squeeze(a, k) },"
    "else_branch=e () => (float[1,4] q) { q = Identity(a) }>(in:bool[])"
)
# What each measured runtime did with the probe, and what the tables of the others say. Then words of the finding.
VERDICTS = [
    *((each, IMAGE_NET, "runs", "") for each in ("tensorrt-rtx", "opencv", "tract", "qnn", "coreml", "nnapi")),
    *((each, FREE_BATCH, "runs", "") for each in ("tensorrt-rtx", "opencv", "tract", "onnxruntime-webgpu", "coreml")),
    ("tensorrt-rtx", "Transpose(in:uint8[2,3])", "fails", "`uint8`"),
    ("tensorrt-rtx", "DequantizeLinear(w:int32[4], #0.1)", "fails", "`int32`"),
    ("tensorrt-rtx", "QuantizeLinear(X, #0.1, w:int8[])", "fails", "quantize symmetrically"),
    ("opencv", "MeanVarianceNormalization(X)", "fails", "does not support"),
    ("tract", "Relu(in[?,4])", "fails", "a number or a name"),
    ("tract", "Concat<axis=1>(in[N,4], in[M,4])", "fails", "only at some of their values"),
    ("tract", SQUEEZE_IF_ONE, "fails", "differ in rank"),
    *((each, "com.microsoft.Swirl(X)", "fails", "no operator of this name") for each in ("tract", "tensorrt-rtx")),
    ("tract", f"BatchNormalization(in:float16[1,4,6,8]{', w:float16[4]' * 4})", "runs", ""),
    ("tract", "@13 PRelu(in[N,4,H,W], w[4,1,1])", "runs", ""),
    ("openvino:2025.0", "@18 Pad(X, {1,1}, , {3})", "fails", "fourth input"),
    ("openvino:2026.5", "@18 Pad(X, {1,1}, , {3})", "runs", ""),
    ("onnxruntime", "@23 Attention(in:double[1,2,3,4], in:double[1,2,3,4], in:double[1,2,3,4])", "falls-back", ""),
    ("onnxruntime-web", "Cast<to=1>(in:bfloat16[2,4])", "fails", "cast inside the model"),
    ("onnxruntime-web", "ai.onnx.ml.Scaler<offset=[1.0],scale=[2.0]>(in[2,4])", "runs", ""),
    ("onnxruntime-webgpu", "ai.onnx.ml.Scaler<offset=[1.0],scale=[2.0]>(in[2,4])", "fails", "WASM"),
    ("onnxruntime-webgpu", "y, i = TopK(X, {2})", "runs", ""),
    ("onnxruntime-webgpu", "Det(in[2,2])", "falls-back", "does not support"),
    ("qnn", FREE_BATCH, "falls-back", "make_dynamic_shape_fixed"),
    ("nnapi", FREE_BATCH, "falls-back", "make_dynamic_shape_fixed"),
    ("coreml", "Conv(in[1,2,4,4,4], w[2,2,3,3,3])", "falls-back", "at most two axes"),
    ("coreml-neuralnetwork", "MatMul(in[2,2], in[2,2])", "falls-back", "constant second input"),
]


@pytest.mark.parametrize(("target", "probe", "verdict", "words"), VERDICTS)
def test_verdicts(project, target, probe, verdict, words):
    project.write("m.onnx", probes.build(probe).SerializeToString())
    (model,) = json.loads(project.run("targets", "--format=json", "--target", target, "m.onnx").out)["models"]
    (found,) = model["targets"]
    assert found["verdict"] == verdict
    assert words in " ".join(found.get("blocker", {}).values())


def test_free_sizes_are_one_cause_whatever_the_operator(project):
    project.write("m.onnx", probes.build(FREE_BATCH).SerializeToString())
    (finding,) = project.check("--select=target", "--target=qnn", "m.onnx").findings
    assert "the same holds for 2 other nodes" in finding["notes"]


def nodes(probe):
    return describe(probes.build(probe)).nodes


def test_a_model_that_was_never_run_does_not_speak_against_the_cause_of_a_failing_run():
    ran, unrun = nodes("Softmax<axis=1>(in[2,4])"), nodes("Softmax<axis=1>(in:bfloat16[2,0])")
    failures = [
        evidence.Failure(nodes(f"Softmax<axis=1>(in:{each}[2,0])"), "fails", "no") for each in ("float", "double")
    ]
    findings = evidence.findings_from(evidence.Evidence([*ran, *unrun], failures, {*unrun}))
    (rule,) = findings.rules[Operator("", "Softmax")]
    assert [each.when for each in rule.features] == ["input[0].size == 0"]


def test_a_probe_can_be_converted_as_a_whole():
    probe = samples.from_line("BatchNormalization(X, w[4], w[4], w[4], w[4])")
    for throughout, stored in ((False, onnx.TensorProto.FLOAT), (True, onnx.TensorProto.FLOAT16)):
        graph = mutations.retyped(probe, "float16", throughout=throughout).model.graph
        assert {each.data_type for each in graph.initializer} == {stored}


def test_the_condition_that_is_found_is_the_cause_and_not_a_bystander():
    pool = "MaxPool<kernel_shape=[2,2],{}>(in[{}])".format
    taken = [pool("strides=[2,2]", "1,4,6,8"), pool("ceil_mode=1", "N,4,6,8"), pool("dilations=[1,1]", "1,4,6,8")]
    refused = [pool("dilations=[2,2]", "1,4,6,8"), pool("dilations=[1,2],pads=[1,1,1,1]", "N,4,6,8"), "Det(in[2,2])"]
    findings = evidence.findings_from(
        evidence.Evidence(
            [node for probe in taken for node in nodes(probe)],
            [evidence.Failure(nodes(probe), "refused", "no") for probe in refused],
        )
    )
    (rule,) = findings.rules[Operator("", "MaxPool")]
    assert ([each.when for each in rule.features], rule.witnesses) == (["any(dilations != 1)"], 2)
    assert list(findings.missing) == [Operator("", "Det")]
