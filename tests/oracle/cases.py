"""Models to start from: the conformance tests in the `onnx` package, with their recorded inputs and outputs."""

import functools
from dataclasses import dataclass, field

import onnx
from conformance_data import conformance_folder
from onnx import numpy_helper


@dataclass
class Case:
    name: str
    model: onnx.ModelProto
    inputs: dict = field(default_factory=dict)
    outputs: dict = field(default_factory=dict)

    @property
    def operators(self):
        return {node.op_type for graph in graphs_of(self.model) for node in graph.node}


def graphs_of(model):
    """The main graph and all that are nested in it."""
    graphs = [model.graph]
    for graph in graphs:
        graphs += [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
    return graphs


def runtime_inputs(model):
    stored = {tensor.name for tensor in model.graph.initializer}
    return [value for value in model.graph.input if value.name not in stored]


def read_value(path, declared):
    message, convert = {
        "tensor_type": (onnx.TensorProto, numpy_helper.to_array),
        "sequence_type": (onnx.SequenceProto, numpy_helper.to_list),
        "optional_type": (onnx.OptionalProto, numpy_helper.to_optional),
    }[declared.WhichOneof("value")]
    return convert(message.FromString(path.read_bytes()))


def read_values(folder, prefix, values):
    paths = [(value, folder / "test_data_set_0" / f"{prefix}_{i}.pb") for i, value in enumerate(values)]
    return {value.name: read_value(path, value.type) for value, path in paths if path.exists()}


@functools.cache
def conformance_cases():
    cases = []
    for path in sorted(conformance_folder().glob("*/*/model.onnx")):
        model = onnx.load(path)
        inputs = read_values(path.parent, "input", runtime_inputs(model))
        outputs = read_values(path.parent, "output", model.graph.output)
        cases.append(Case(f"{path.parent.parent.name}.{path.parent.name}", model, inputs, outputs))
    return cases


def file_case(path):
    """A model without recorded values."""
    if path.suffix == ".onnxtxt":
        return Case(f"{path.parent.name}.{path.stem}", onnx.parser.parse_model(path.read_text()))
    return Case(f"{path.parent.name}.{path.stem}", onnx.load(path, load_external_data=False))
