"""Layers as ONNX Runtime's quantizers write them: their ranges hold, and only broken ones are reported."""

import numpy as np
import onnx
import pytest
from onnxruntime.quantization import QuantType, quantize_dynamic
from test_soundness import is_bounded, ranges_of, run_with_every_value, violation
from text_models import parse

WIDTH = 64


def network(body, **tensors):
    model = parse(f"g (float[N,{WIDTH}] x) => (float[N,{WIDTH}] y) {{ h = Tanh(x) {body} }}")
    model.opset_import.add(domain="com.microsoft", version=1)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(array, name) for name, array in tensors.items())
    return model


def weights(seed=0):
    return np.random.default_rng(seed).normal(0, 0.1, (WIDTH, WIDTH)).astype(np.float32)


def in_blocks(matrix, bits=4, offset=True, gain=1, accuracy=0):
    blocks = matrix.reshape(WIDTH, 2, 32)
    half = 2 ** (bits - 1)
    scales = np.abs(blocks).max(-1) / (half - 1)
    levels = np.round(blocks / np.maximum(scales, 1e-30)[..., None]).astype(int) + (half if offset else 0)
    levels = (levels % (2 * half)).astype(np.uint8)
    packed = levels[..., ::2] | levels[..., 1::2] << 4 if bits == 4 else levels
    attributes = f"K = {WIDTH}, N = {WIDTH}, bits = {bits}, block_size = 32, accuracy_level = {accuracy}"
    return network(f"y = com.microsoft.MatMulNBits<{attributes}>(h, w, s)", w=packed, s=(scales * gain).astype("f"))


def dynamically_quantized(project, body, matrix):
    path = project.write("float.onnx", network(body, w=matrix).SerializeToString())
    quantize_dynamic(path, path, weight_type=QuantType.QUInt8)
    return onnx.load(path)


def layers(project):
    levels = np.round(weights() * 300).astype(np.int8)
    scale = np.array(0.01, np.float32)
    codes = np.random.default_rng(0).integers(0, 256, WIDTH * WIDTH // 2).astype(np.uint8)
    yield dynamically_quantized(project, "y = MatMul(h, w)", weights())
    yield dynamically_quantized(
        project,
        "axes = Constant<value_ints = [2]>() image = Unsqueeze(h, axes) c = Conv(image, w) y = Squeeze(c, axes)",
        weights()[..., None],
    )
    yield network("y = com.microsoft.DynamicQuantizeMatMul(h, w, s)", w=levels, s=scale)
    yield network(
        "q, sq, zq = DynamicQuantizeLinear(h) y = com.microsoft.MatMulIntegerToFloat(q, w, sq, s, zq)",
        w=levels,
        s=scale,
    )
    yield network(
        f"y = com.microsoft.MatMulBnb4<K = {WIDTH}, N = {WIDTH}, block_size = 64, quant_type = 1>(h, w, s)",
        w=codes,
        s=np.full(WIDTH, 0.3, np.float32),
    )
    yield network(
        "row = ArgMax<axis = 1, keepdims = 0>(h) "
        "y = com.microsoft.GatherBlockQuantized<block_size = 32, quantize_axis = 1>(w, row, s)",
        w=codes.reshape(WIDTH, -1),
        s=np.full((WIDTH, 2), -0.3, np.float32),
    )
    for bits, accuracy in [(4, 0), (4, 4), (8, 0)]:
        yield in_blocks(weights(), bits, accuracy=accuracy)
    # Every product at its extreme.
    yield in_blocks(np.ones((WIDTH, WIDTH), np.float32), accuracy=4)


def reports(project, model):
    project.write("model.onnx", model.SerializeToString())
    return [each["message"] for each in project.check("model.onnx", "--select=quantization-range").findings]


def test_their_results_are_bounded_and_lie_in_their_ranges(project):
    feeds = [{"x": (sign * np.sign(weights()[:4]) * 9).astype(np.float32)} for sign in (1, 0, -1)]
    feeds.append({"x": np.full((1, WIDTH), 9, np.float32)})
    for model in layers(project):
        ranges = ranges_of(project, model)
        assert is_bounded(ranges["y"]), onnx.printer.to_text(model.graph.node[-1])
        for values in run_with_every_value(model, feeds):
            assert {name: violation(array, ranges[name]) for name, array in values.items()} == dict.fromkeys(values)
        assert reports(project, model) == []


@pytest.mark.parametrize("bits", [4, 8])
def test_signed_levels_that_are_packed_without_their_zero_point_are_reported(project, bits):
    (message,) = reports(project, in_blocks(weights(), bits, offset=False))
    assert "crowd at the ends" in message


def test_weights_that_gather_near_two_values_are_not_clipped(project):
    matrix = np.sign(weights()) * 0.14 + weights(1) * 0.03
    assert reports(project, dynamically_quantized(project, "y = MatMul(h, w)", matrix)) == []
    assert reports(project, in_blocks(matrix)) == []
    assert reports(project, in_blocks(matrix, bits=8)) == []


def test_scales_that_were_lost_are_reported(project):
    (message,) = reports(project, in_blocks(weights(), gain=0))
    assert "are all 0" in message


@pytest.mark.parametrize("matrix", [weights() * 0, np.sign(weights()), np.round(np.clip(weights() * 15, -1, 1))])
def test_empty_binary_and_ternary_weights_are_meant(project, matrix):
    assert reports(project, in_blocks(matrix)) == []
