"""The weights pass, as the rules show it: every element type and storage, large tensors, and its limits."""

import json
import os

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

NUMERIC = [kind for kind in TensorProto.DataType.values() if kind not in (TensorProto.UNDEFINED, TensorProto.STRING)]
NARROW = {
    TensorProto.FLOAT6E2M3: 6,
    TensorProto.FLOAT6E3M2: 6,
    TensorProto.INT4: 4,
    TensorProto.UINT4: 4,
    TensorProto.FLOAT4E2M1: 4,
    TensorProto.INT2: 2,
    TensorProto.UINT2: 2,
}


def bits_of(kind):
    return NARROW.get(kind, 8 * helper.tensor_dtype_to_np_dtype(kind).itemsize)


def random_array(kind, shape):
    """Every bit pattern is as likely as any other, NaNs included."""
    size = (int(np.prod(shape)) * bits_of(kind) + 7) // 8
    raw = np.random.default_rng(kind).integers(2 if kind == TensorProto.BOOL else 256, size=size, dtype="u1")
    return numpy_helper.to_array(TensorProto(dims=shape, data_type=kind, raw_data=raw.tobytes()))


def typed(raw, name):
    tensor = TensorProto(name=name, dims=raw.dims, data_type=raw.data_type)
    field = helper.tensor_dtype_to_field(raw.data_type)
    if field in ("float_data", "double_data"):
        # By way of the encoding, since Python would change some NaNs.
        encoded = TensorProto(raw_data=raw.raw_data).SerializeToString()
        tensor.MergeFromString((b"\x22" if field == "float_data" else b"\x52") + encoded[1:])
    elif bits_of(raw.data_type) == 6:
        tensor.int32_data.extend(numpy_helper.to_array(raw).view("u1").ravel().tolist())
    else:
        sign = "i" if TensorProto.DataType.Name(raw.data_type) in ("INT8", "INT16", "INT32", "INT64") else "u"
        getattr(tensor, field).extend(
            np.frombuffer(raw.raw_data, f"{sign}{(bits_of(raw.data_type) + 7) // 8}").tolist()
        )
    return tensor


def external(name, kind, dims, offset=0):
    tensor = TensorProto(name=name, dims=dims, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="m.data")
    tensor.external_data.add(key="offset", value=str(offset))
    return tensor


def save(project, tensors):
    outputs = [helper.make_tensor_value_info(each.name, each.data_type, each.dims) for each in tensors]
    model = helper.make_model(helper.make_graph([], "g", [], outputs, tensors))
    project.write("m.onnx", model.SerializeToString())


def hollow_file(project, size):
    os.truncate(project.write("m.data", b""), size)


@pytest.mark.parametrize("kind", NUMERIC, ids=TensorProto.DataType.Name)
def test_equal_elements_are_told_however_they_are_stored(project, kind):
    array = random_array(kind, [1601 * 8 // min(bits_of(kind), 32), 91])  # More than one chunk.
    raw = numpy_helper.from_array(array, "raw")
    changed = numpy_helper.from_array(array, "changed")
    changed.raw_data = raw.raw_data[:-2] + bytes([raw.raw_data[-2] ^ 1]) + raw.raw_data[-1:]
    project.write("m.data", b"pad" + raw.raw_data)
    turned = numpy_helper.from_array(np.ascontiguousarray(array.T), "turned")
    save(project, [raw, changed, typed(raw, "typed"), external("outside", kind, raw.dims, 3), turned])
    (finding,) = project.check("--select", "duplicate-weights", "m.onnx").findings
    assert finding["message"].startswith("initializer `typed` has the same elements as initializer `raw`")
    assert finding["notes"] == ["that includes 2 more copies: initializer `outside` and initializer `turned`"]


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    "name",
    [
        "FLOAT",
        "DOUBLE",
        "FLOAT16",
        "BFLOAT16",
        "FLOAT8E4M3FN",
        "FLOAT8E4M3FNUZ",
        "FLOAT8E5M2",
        "FLOAT8E5M2FNUZ",
        "FLOAT8E8M0",
    ],
)
def test_counts_and_ranges_agree_with_numpy(project, name):
    array = random_array(TensorProto.DataType.Value(name), [70001])
    save(project, [numpy_helper.from_array(array, "w")])
    values = array.astype("f8")
    finite = values[np.isfinite(values)]
    (finding,) = project.check("--select", "non-finite-weight", "m.onnx").findings
    assert f" has {np.isnan(values).sum()} NaNs " in finding["message"]
    assert (f" {np.isinf(values).sum()} infinit" in finding["message"]) == np.isinf(values).any()
    assert finding["notes"] == [f"the others lie between {finite.min():g} and {finite.max():g}"]


STATISTICS_PLUGIN = """
import json
from onnxlint.plugin import model_rule

@model_rule("test/statistics", reads_weights=True)
def statistics(model, context):
    for tensor in model.tensors:
        s = tensor.statistics()
        context.report(model, json.dumps([tensor.name, s.count, s.zeros, s.min, s.max, s.mean, s.deviation]))
"""


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_plugin_gets_numpys_statistics_for_every_type(project):
    arrays = {TensorProto.DataType.Name(kind): random_array(kind, [9001]) for kind in NUMERIC}
    arrays["off centre"] = np.random.default_rng(0).normal(1000, 0.01, 50001).astype("f4")
    save(project, [numpy_helper.from_array(array, name) for name, array in arrays.items()])
    project.write("rules.py", STATISTICS_PLUGIN)
    flags = ["--plugin", "rules.py", "--select", "test/statistics"]
    findings = project.check(*flags, "m.onnx").findings
    measured = {name: numbers for name, *numbers in (json.loads(each["message"]) for each in findings)}
    for name, array in arrays.items():
        values = (array.view(array.real.dtype) if "COMPLEX" in name else array).astype("f8")
        finite = values[np.isfinite(values)].astype(np.longdouble)
        deviation = float(finite.std())
        assert measured[name][:4] == [values.size, (values == 0).sum(), finite.min(), finite.max()], name
        assert measured[name][4:] == pytest.approx([float(finite.mean()), deviation], abs=1e-4 * deviation), name


def test_threads_miss_nothing_and_change_nothing(project):
    values = np.linspace(-3, 5, (6 << 20) + 5, dtype="f4")
    values[[1, 2 << 20, (4 << 20) - 1, -2]] = np.nan  # At the seams of the pieces.
    project.write("m.data", values.tobytes())
    save(project, [external("w", TensorProto.FLOAT, values.shape)])
    alone, together = (project.check("--select", "numerics", "--jobs", jobs, "m.onnx") for jobs in "14")
    assert alone.out == together.out
    assert alone.findings[0]["message"] == f"initializer `w` has 4 NaNs among its {values.size} values"
    assert alone.findings[0]["notes"] == ["the others lie between -3 and 5"]


def test_skipping_the_weights_is_reported(project):
    save(project, [numpy_helper.from_array(np.array([1, np.nan, 2], "f4"), "w")])
    read, skipped = (project.check("--select", "numerics", "m.onnx", *flags) for flags in ([], ["--skip-weights"]))
    assert (read.rules, read.files[0].get("skipped")) == (["non-finite-weight"], None)
    assert (skipped.rules, skipped.files[0]["skipped"]) == ([], ["weights"])


@pytest.mark.unsanitized
def test_a_tensor_is_read_to_its_end_in_little_memory(project):
    count = 64 << 20
    hollow_file(project, 4 * count - 8)
    with (project.folder / "m.data").open("ab") as data:
        data.write(np.array([1, np.nan], "f4").tobytes())
    save(project, [external("w", TensorProto.FLOAT, [count])])
    result = project.check("--select", "numerics", "--memory-limit", "32", "--jobs", "8", "m.onnx")
    assert result.rules == ["non-finite-weight"]


@pytest.mark.unsanitized
def test_overlapping_tensors_cannot_outrun_the_time_limit(project):
    size = 16 << 20
    hollow_file(project, 2 * size)
    save(project, [external(f"w{i}", TensorProto.UINT8, [size], i) for i in range(5000)])
    (finding,) = project.check("--select", "numerics", "--time-limit", "0.5", "--jobs", "1", "m.onnx").findings
    assert finding["rule"] == "incomplete-analysis"
