"""The fixes of the target rules end the finding, and change no result."""

import numpy as np
import onnx
import onnx.reference
import pytest
from targets.backends import probes
from targets.ort import worker

EVERY_NODE = 'format = 1\nunlisted = "supported"\n[[restriction]]\nop = "{}"\nmessage = "no"\nfix = "{}"\n'
DILATED = 'Conv<auto_pad="{}",dilations=[2,2],strides=[{},1]>(X, r[2,4,2,3])'
QUANTIZED = "d = DequantizeLinear(in:uint8[2,8], #0.5); k = DequantizeLinear(r:int8[8,4], w[4]); Gemm(d, k)"


def results(path):
    model, random = onnx.load(path), np.random.default_rng(0)
    feed = {}
    for value in model.graph.input:
        declared = value.type.tensor_type
        numbers = random.integers(0, 5, [size.dim_value for size in declared.shape.dim])
        feed[value.name] = numbers.astype(onnx.helper.tensor_dtype_to_np_dtype(declared.elem_type))
    return onnx.reference.ReferenceEvaluator(model).run(None, feed)


@pytest.mark.parametrize(
    ("probe", "target"),
    [
        (DILATED.format("SAME_UPPER", 1), "onnxruntime"),
        (DILATED.format("SAME_UPPER", 2), "onnxruntime"),
        (DILATED.format("SAME_LOWER", 2), "onnxruntime"),
        ("Where(in:bool[2,4], in:bool[2,4], in:bool[2,4])", "onnxruntime:1.22"),
        ("a = Max(in:int16[4], in:int16[4]); b = Max(a, a); Min(b, in:int16[4])", "onnxruntime:1.22"),
        ("ArgMax(in:int16[3,4])", "onnxruntime:1.22"),
        ("@21 " + QUANTIZED, "onnxruntime:1.22"),
        ("n, m, d = LayerNormalization(X, r[8]); Relu(n)", "tensorrt"),
        ('Einsum<equation="Ii,iK->KI">(in[2,3], in[3,4])', "tensorrt"),
        ("Slice(X, {0,1}, {1,3}, , {1,2})", "tensorrt"),
        ("Slice(X, {0}:int32, {1}:int32)", "tensorrt-rtx"),
    ],
)
def test_a_fix_ends_the_finding_and_keeps_the_results(project, probe, target):
    path = project.write("m.onnx", probes.build(probe).SerializeToString())
    expected, flags = results(path), ["--select=target", "--target", target, "m.onnx"]
    assert project.check(*flags).findings
    project.run("--fix", *flags)
    assert project.check(*flags).findings == []
    onnx.checker.check_model(path, full_check=True)
    assert worker.attempt(str(path), optimize=True, run=False) == ("ok", "")
    for before, after in zip(expected, results(path), strict=True):
        np.testing.assert_array_equal(after, before, strict=True)


@pytest.mark.parametrize(
    ("probe", "fix", "flags"),
    [
        ('Conv<auto_pad="SAME_UPPER",strides=[2,2]>(in[1,4,H,8], w[2,4,3,3])', "explicit-pads", []),
        ('Conv<auto_pad="SAME_UPPER",strides=[2,2]>(in[1,4,H,8], w[2,4,3,3])', "explicit-pads", ["--dim=H=8"]),
        ('Einsum<equation="aB">(in[2,3])', "lowercase-equation", []),
        ("y, m = LayerNormalization(X, w[8])", "drop-outputs", []),
        ("a, b = Split<axis=1>(X); Relu(a)", "drop-outputs", []),
        ("Relu(X)", "zero-point", []),
    ],
)
def test_no_fix_is_offered_where_it_would_not_be_exact(project, probe, fix, flags):
    model = probes.build(probe)
    project.write("m.onnx", model.SerializeToString())
    project.write("chip.toml", EVERY_NODE.format(model.graph.node[0].op_type, fix))
    (finding,) = project.check("--select=target", "--target=chip.toml", *flags, "m.onnx").findings
    assert "fix" not in finding


def test_arithmetic_is_not_widened(project):
    project.write("m.onnx", probes.build("Add(in:uint8[4], in:uint8[4])").SerializeToString())
    (finding,) = project.check("--select=target", "--target=onnxruntime:1.20", "m.onnx").findings
    assert ("cast around" in finding["help"], "fix" in finding) == (True, False)
