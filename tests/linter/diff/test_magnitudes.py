"""How far `onnxlint diff` says that weights have moved, against NumPy."""

import numpy as np
import pytest
from model_history import diff, parse
from onnx import TensorProto, numpy_helper

SHAPE = (384, 256)  # Several chunks.
WEIGHT = np.random.default_rng(0).normal(scale=0.05, size=SHAPE).astype(np.float32)
NOISE = np.random.default_rng(1).normal(scale=0.05, size=SHAPE).astype(np.float32)


def model(nodes="y = MatMul(x, w)", **weights):
    made = parse("(float[N,384] x) => (float[N,256] y)", nodes)
    made.graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in weights.items())
    return made


def change_of(project, new, old=WEIGHT):
    (weight,) = (each for each in diff(project, model(w=old), new)[1]["weights"] if each["change"] == "changed")
    return weight


def true_change(values):
    return np.linalg.norm(values.astype(np.float64) - WEIGHT) / np.linalg.norm(WEIGHT)


def only_at(index):
    changed = WEIGHT.copy()
    changed[index] += 1
    return changed


EDITS = {
    "through float16": ("rounding", WEIGHT.astype(np.float16).astype(np.float32)),
    "through bfloat16": ("rounding", ((WEIGHT.view(np.uint32) + 0x8000) & 0xFFFF0000).view(np.float32)),
    "the last bit": ("rounding", np.nextafter(WEIGHT, np.float32(1))),
    "tuned by less than float16 rounds": ("other", WEIGHT + NOISE * np.float32(1e-4)),
    "tuned and rounded": ("other", (WEIGHT + NOISE * np.float32(0.01)).astype(np.float16).astype(np.float32)),
    "retrained": ("other", NOISE),
    "one value": ("other", only_at((300, 7))),
    "one row": ("other", only_at(300)),
    "one column": ("other", only_at((slice(None), 7))),
    "shifted": ("other", WEIGHT + np.float32(0.01)),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_estimate_and_its_cause(project, edit):
    cause, values = EDITS[edit]
    weight = change_of(project, model(w=values))
    assert (weight["cause"], weight["relative_change"]) == (cause, pytest.approx(true_change(values), rel=0.2))


def test_a_weight_that_became_bfloat16(project):
    new = model("v = Cast<to = 1>(w) y = MatMul(x, v)")
    halves = ((WEIGHT.view(np.uint32) + 0x8000) >> 16).astype(np.uint16)
    new.graph.initializer.add(name="w", dims=SHAPE, data_type=TensorProto.BFLOAT16, raw_data=halves.tobytes())
    assert change_of(project, new)["cause"] == "rounding"


def test_a_weight_that_became_float16(project):
    weight = change_of(project, model("v = Cast<to = 1>(w) y = MatMul(x, v)", w=WEIGHT.astype(np.float16)))
    assert (weight["new"], weight["cause"]) == ("float16[384,256]", "rounding")
    assert "float[384,256] -> float16[384,256], rounded by 0.02" in project.run("diff", "old.onnx", "new.onnx").out


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize(("source", "cause"), [(WEIGHT, "quantization"), (WEIGHT + NOISE / 5, "other")])
def test_quantized_weights_are_compared_by_what_they_stand_for(project, axis, source, cause):
    scale = np.abs(source).max(axis=None if axis is None else 1 - axis, keepdims=True) / 120
    stored = (np.round(source / scale) + 128).astype(np.uint8)
    new = model(
        f"v = DequantizeLinear<axis = {axis or 0}>(w_quantized, s, z) y = MatMul(x, v)",
        w_quantized=stored,
        s=scale.squeeze(),
        z=np.full(scale.squeeze().shape, 128, np.uint8),
    )
    weight = change_of(project, new)
    expected = true_change((stored - 128.0) * scale)
    assert (weight["cause"], weight["relative_change"]) == (cause, pytest.approx(expected, rel=0.2))


def test_the_scale_of_dynamic_quantization_is_found_after_the_product(project):
    scale = np.abs(WEIGHT).max(axis=0) / 127
    nodes = """q, s, z = DynamicQuantizeLinear(x) p = MatMulInteger(q, w_quantized, z) f = Cast<to = 1>(p)
        both = Mul(s, scale) y = Mul(f, both)"""
    new = model(nodes, w_quantized=np.round(WEIGHT / scale).astype(np.int8), scale=scale)
    assert change_of(project, new)["cause"] == "quantization"


def test_values_in_another_order(project):
    assert change_of(project, model(w=WEIGHT[::-1].copy()))["cause"] == "rearranged"


def test_a_new_nan_or_integers_without_a_scale_get_no_magnitude(project):
    spoilt = WEIGHT.copy()
    spoilt[0, 0] = np.nan
    integers = model("v = Cast<to = 1>(w) y = MatMul(x, v)", w=(WEIGHT * 100).astype(np.int8))
    for new in (model(w=spoilt), integers):
        assert "cause" not in change_of(project, new)


def test_a_real_change_stands_out_among_rounded_weights(project):
    rows = {f"k{index}.bias": WEIGHT[index] for index in range(30)}
    rounded = {name: values.astype(np.float16).astype(np.float32) for name, values in rows.items()}
    diff(project, model(w=WEIGHT, **rows), model(w=WEIGHT * np.float32(1.5), **rounded))
    lines = project.run("diff", "old.onnx", "new.onnx").out.splitlines()
    real, lot = (" ".join(line.split()) for line in lines if line.startswith("  ~ weight"))
    assert real.startswith("~ weight w float[384,256], values differ by ")
    assert lot.startswith("~ weight 30 tensors float, rounded by up to 0.02")
