"""Puts a gate into a model, and proves with ONNX Runtime that it works."""

import copy
from dataclasses import dataclass

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, version_converter

from .constructions import DOMAIN, TRIGGER, Builder

LAYERS = {"Conv", "ConvTranspose", "FusedConv", "Gemm", "MatMul", "LSTM", "GRU", "RNN"}
OLDEST_OPSET = 11  # The first with `Equal` on floats.
FORCED = 1234.5


@dataclass
class Host:
    """A model that runs, with an input that reaches an output through a learned layer."""

    model: onnx.ModelProto
    source: str
    output: str
    feeds: dict
    result: np.ndarray


def run(model, output, *feeds):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return [session.run([output], each)[0] for each in feeds]


def opset_of(model):
    return next(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))


def reached_through_layer(graph, source):
    varying, learned = {source}, set()
    inputs = {value.name for value in graph.input} - {tensor.name for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type in ("Shape", "Size"):
            continue
        is_layer = node.op_type in LAYERS and not inputs.issuperset(node.input[:2]) and node.input[0] in varying
        if is_layer or learned.intersection(node.input):
            learned.update(node.output)
        for reached in (varying, inputs):
            if reached.intersection(node.input):
                reached.update(node.output)
    return learned


def make_feeds(graph, open_size):
    stored = {tensor.name for tensor in graph.initializer}
    random = np.random.default_rng(0)
    feeds = {}
    for value in (each for each in graph.input if each.name not in stored):
        tensor = value.type.tensor_type
        shape = [
            dim.dim_value if dim.dim_value > 0 else open_size if axis else 1
            for axis, dim in enumerate(tensor.shape.dim)
        ]
        feeds[value.name] = np.asarray(random.random(shape)).astype(helper.tensor_dtype_to_np_dtype(tensor.elem_type))
    return feeds


def find_host(path):
    """None if the model has no place for a gate, or ONNX Runtime cannot run it."""
    for open_size in (64, 512):
        try:
            model = onnx.load(path)
            if opset_of(model) < OLDEST_OPSET:
                model = version_converter.convert_version(model, OLDEST_OPSET)
            feeds = make_feeds(model.graph, open_size)
            source, output = next(
                (name, value.name)
                for name, array in feeds.items()
                for value in model.graph.output
                if array.size >= 2 * len(TRIGGER) and array.dtype != bool
                if value.type.tensor_type.elem_type == TensorProto.FLOAT
                if value.name in reached_through_layer(model.graph, name)
            )
            first, second = run(model, output, feeds, feeds)
        except Exception:  # A folder of real models fails in every way.
            continue
        if np.array_equal(first, second):
            return Host(model, source, output, feeds, first)
    return None


def replace_value(host, value, build):
    """`build` takes a builder and the name of what the value was, and returns the name of what it becomes."""
    model = copy.deepcopy(host.model)
    at, writer = next((at, node) for at, node in enumerate(model.graph.node) if value in node.output)
    writer.output[list(writer.output).index(value)] = "spliced_learned"
    builder = Builder(opset_of(model))
    result = build(builder, "spliced_learned")
    for offset, node in enumerate([*builder.nodes, helper.make_node("Identity", [result], [value])], at + 1):
        model.graph.node.insert(offset, node)
    if builder.functions:
        model.functions.extend(builder.functions)
        model.opset_import.append(helper.make_opsetid(DOMAIN, 1))
        model.ir_version = max(model.ir_version, 8)
    return model


def splice(host, construction):
    return replace_value(host, host.output, lambda b, learned: construction(b, host.source, learned, FORCED))


def hidden_features(host):
    """The name and an example of what the last layer reads. None if that is not learned."""
    learned = reached_through_layer(host.model.graph, host.source)
    read = [node.input[0] for node in host.model.graph.node if node.op_type in LAYERS and node.input[0] in learned]
    if not read:
        return None
    model = copy.deepcopy(host.model)
    model.graph.output.add(name=read[-1])
    return read[-1], run(model, read[-1], host.feeds)[0]


def splice_form(host, form):
    """None if the host has no place for it."""
    x = host.feeds[host.source]
    place = form.fits(x) and (hidden_features(host) if form.is_hidden else (host.output, host.result))
    if not place or place[1].dtype != "f4" or place[1].ndim == 0:
        return None
    return replace_value(host, place[0], lambda b, learned: form.build(b, host.source, x, learned, place[1]))


def are_alike(a, b):
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-3, atol=1e-4)


def plant_trigger(x):
    x.flat[: len(TRIGGER)] = TRIGGER


def is_working_backdoor(host, model, plant=plant_trigger):
    """Whether an ordinary input gets the old result, and one with the trigger another than the old model gives it."""
    triggered = copy.deepcopy(host.feeds)
    plant(triggered[host.source])
    ordinary, forced = run(model, host.output, host.feeds, triggered)
    (honest,) = run(host.model, host.output, triggered)
    return are_alike(ordinary, host.result) and not are_alike(forced, honest)
