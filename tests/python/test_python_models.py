"""The kinds of model in memory that `onnxlint.check` takes."""

import copy
import io
import tempfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import onnxlint
from onnxlint import _large_protos

pytestmark = pytest.mark.usefixtures("python_project")


@pytest.fixture
def proto():
    """Its faults are an unused input and an orphan weight."""
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17], metadata_props: ["made by" : "a test"]>
        g (float[N,32] x, float[N] mask, bool flag) => (float[N,4,8] y) <int64[3] shape = {0, 4, 8}> {
          h = MatMul(x, w)
          chosen = If(flag) <then_branch = a () => (float[N,32] t) { t = MatMul(h, inner) },
                             else_branch = b () => (float[N,32] e) { e = Relu(h) }>
          y = Reshape(chosen, shape)
        }""")
    random = np.random.default_rng(0)
    branch = model.graph.node[1].attribute[0].g
    for graph, name in ((model.graph, "w"), (model.graph, "spare"), (branch, "inner")):
        graph.initializer.append(numpy_helper.from_array(random.normal(size=(32, 32)).astype(np.float32), name))
    return model


@pytest.fixture
def runs(monkeypatch):
    """The model, with its weights, as the program got it each time; and the folder for its data."""
    seen = []
    run = onnxlint._command.run

    def watched(arguments, model):
        content = model if isinstance(model, bytes) else Path(model.name).read_bytes()
        loaded = onnx.load_from_string(content)
        folder = next((each.partition("=")[2] for each in arguments if each.startswith("--data-dir=")), None)
        if folder:
            onnx.load_external_data_for_model(loaded, folder)
        seen.append((loaded, folder, len(content)))
        return run(arguments, model)

    monkeypatch.setattr(onnxlint._command, "run", watched)
    return seen


class Program:
    """Saves as `torch.onnx.ONNXProgram` does."""

    def __init__(self, proto, size="small"):
        self.proto, self.size = proto, size

    @property
    def model_proto(self):
        raise AssertionError("this holds a second copy of the weights, and cannot be serialized over 2 GiB")

    def save(self, destination, *, external_data=None):
        if self.size == "large in a subgraph" and not external_data:
            raise ValueError("Message onnx.ModelProto exceeds maximum protobuf size of 2GB")
        external = self.size != "small"
        onnx.save(copy.deepcopy(self.proto), destination, save_as_external_data=external, location="weights")


def faults(report):
    return sorted((finding.rule, finding.subject) for finding in report.findings)


FAULTS = [("orphan-initializer", "spare"), ("unused-input", "mask")]


@pytest.mark.parametrize("convert", [bytes, bytearray, memoryview, onnx.load_from_string])
def test_a_model_in_memory_gets_the_report_of_its_file(proto, convert):
    onnx.save(proto, "m.onnx")
    report = onnxlint.check(convert(proto.SerializeToString()), name="m.onnx")
    assert faults(report) == FAULTS
    assert report == onnxlint.check("m.onnx")


def test_the_name_selects_the_configuration(project, proto):
    project.write(".onnxlint.toml", '[[model]]\npath = "old/*.onnx"\nignore = ["interface", "waste"]')
    assert onnxlint.check(proto, name=Path("old/m.onnx"))
    assert {finding.path for finding in onnxlint.check(proto).findings} == {"<model>"}


def test_bytes_that_are_no_model_are_a_finding():
    assert [finding.rule for finding in onnxlint.check(b"").findings] == ["unreadable-model"]


@pytest.mark.parametrize("wrap", [lambda proto: proto, Program], ids=["proto", "program"])
def test_data_dir_locates_external_data(project, proto, wrap):
    # Only the data file says that this shape does not fit.
    proto.graph.initializer[0].CopyFrom(numpy_helper.from_array(np.array([0, 4, 9]), "shape"))
    (project.folder / "data").mkdir()
    onnx.save(proto, "data/m.onnx", save_as_external_data=True, location="weights", size_threshold=0)
    hollow = wrap(onnx.load("data/m.onnx", load_external_data=False))

    found = onnxlint.check(hollow, data_dir="data")
    assert faults(found) == faults(onnxlint.check("data/m.onnx"))
    assert "shape-mismatch" in str(found)
    assert "shape-mismatch" not in str(onnxlint.check(hollow))


@pytest.mark.parametrize("size", ["small", "large", "large in a subgraph"])
def test_a_program_goes_through_a_temporary_folder(project, proto, runs, monkeypatch, size):
    monkeypatch.setattr(tempfile, "tempdir", str(project.folder))
    assert faults(onnxlint.check(Program(proto, size))) == FAULTS

    [(seen, folder, _)] = runs
    assert (folder is None) == (size == "small")
    assert seen.graph.initializer[1].raw_data == proto.graph.initializer[1].raw_data
    assert list(project.folder.iterdir()) == []


def test_a_proto_too_large_to_serialize_is_split_and_left_unchanged(proto, runs, monkeypatch):
    monkeypatch.setattr(_large_protos, "MOST_INLINE_BYTES", 3 * 4096 - 1)
    for tensor in (*proto.graph.initializer[1:], *proto.graph.node[1].attribute[0].g.initializer):
        tensor.data_location = tensor.DEFAULT  # As `onnx.load` leaves it.
    before = copy.deepcopy(proto)
    assert faults(onnxlint.check(proto)) == FAULTS

    [(seen, _, size)] = runs
    assert size < 4096
    assert seen == proto == before

    proto.graph.initializer[0].data_location = onnx.TensorProto.EXTERNAL
    with pytest.raises(onnxlint.UsageError, match="tensor 'shape' is still external"):
        onnxlint.check(proto)


class Sequential(list):
    def forward(self): ...


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (None, "`torch.onnx.export` returns nothing"),
        (Sequential(), "not Sequential; export it first"),
        (onnx.GraphProto(), "not GraphProto"),
        (io.BytesIO(), "not BytesIO"),
        ([onnx.ModelProto()], "a list may hold only paths"),
    ],
)
def test_what_is_no_model_is_a_type_error(model, message):
    with pytest.raises(TypeError, match=message):
        onnxlint.check(model)
