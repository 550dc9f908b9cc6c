"""Ways to change a one-node probe in one respect. Each gives None where it does not apply."""

import copy
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from targets.ort.models import inputs_to_retype, operator_of, standard_schema

TYPES = [
    "float",
    "float16",
    "bfloat16",
    "double",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "bool",
]
OTHER_FLOATS = ("float16", "bfloat16", "double")
RANKS = (1, 2, 3, 4, 5, 6, 9)
OLDEST_OPSET = 6
SUBJECT = "subject"  # The name of the node that a probe asks about.


@dataclass
class Probe:
    model: onnx.ModelProto
    feed: dict[str, np.typing.NDArray[Any]] = field(default_factory=dict)  # Values at which it runs.

    @property
    def node(self) -> onnx.NodeProto:
        return next(each for each in self.model.graph.node if each.name == SUBJECT)

    def input(self, name: str) -> onnx.ValueInfoProto | None:
        return next((each for each in self.model.graph.input if each.name == name), None)

    def prepend(self, *nodes: onnx.NodeProto) -> None:
        for node in reversed(nodes):
            self.model.graph.node.insert(0, node)


Mutation = Callable[[Probe], Probe | None]


def checked(probe: Probe, *, retypes: bool = False, reshapes: bool = False) -> Probe | None:
    """With its outputs inferred again, if it is still valid."""
    graph = probe.model.graph
    del graph.value_info[:]
    for output in graph.output if retypes or reshapes else []:
        if output.type.HasField("tensor_type"):
            output.type.tensor_type.ClearField("elem_type" if retypes else "shape")
    try:
        probe.model = onnx.shape_inference.infer_shapes(probe.model, check_type=True, strict_mode=True)
        if standard_schema(operator_of(probe.model), probe.model.opset_import[0].version):
            onnx.checker.check_model(probe.model)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, ValueError):
        return None
    return probe


def stored(probe: Probe, names: Iterable[str] | None = None) -> Probe | None:
    """With inputs turned into initializers: by default all but the first, as in an exported model."""
    chosen = [each for each in dict.fromkeys(names or probe.node.input[1:]) if each in probe.feed]
    if not chosen or len(chosen) == len(probe.model.graph.input):
        return None
    probe = copy.deepcopy(probe)
    for name in chosen:
        probe.model.graph.input.remove(probe.input(name))  # type: ignore[arg-type]
        probe.model.graph.initializer.append(numpy_helper.from_array(probe.feed.pop(name), name))
    return checked(probe)


def fed(probe: Probe, position: int) -> Probe | None:
    """With one initializer turned into an input."""
    probe = copy.deepcopy(probe)
    graph, names = probe.model.graph, probe.node.input[position : position + 1]
    tensor = next((each for each in graph.initializer if each.name in names), None)
    if tensor is None:
        return None
    probe.feed[tensor.name] = numpy_helper.to_array(tensor)
    graph.input.append(helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims))
    graph.initializer.remove(tensor)
    return checked(probe)


def computed(probe: Probe) -> Probe | None:
    """With each initializer behind a node, which a runtime may or may not fold."""
    probe = copy.deepcopy(probe)
    tensors = [each for each in probe.model.graph.initializer if each.dims]
    for tensor in tensors:
        probe.prepend(helper.make_node("Concat", [f"{tensor.name}_part"], [tensor.name], tensor.name, axis=0))
        tensor.name += "_part"
    return checked(probe) if tensors and not probe.node.domain else None


def retyped(probe: Probe, type_name: str, *, throughout: bool = False) -> Probe | None:
    node, element = probe.node, getattr(TensorProto, type_name.upper())
    schema = standard_schema(operator_of(probe.model), probe.model.opset_import[0].version)
    if not schema or not node.input or f"tensor({type_name})" not in schema.inputs[0].types:
        return None
    names = inputs_to_retype(probe.model, node, type_name, throughout=throughout)
    if throughout and names == inputs_to_retype(probe.model, node, type_name, throughout=False):
        return None
    probe = copy.deepcopy(probe)

    def convert(array: np.typing.NDArray[Any]) -> np.typing.NDArray[Any]:
        with warnings.catch_warnings(action="ignore"):  # Whole numbers stay clear of zero, which may be a divisor.
            numbers = array.astype(np.float64)
            numbers = numbers if "float" in type_name or type_name == "double" else np.ceil(np.abs(numbers))
            return np.asarray(numbers).astype(helper.tensor_dtype_to_np_dtype(element))

    try:
        for value in (each for each in probe.model.graph.input if each.name in names):
            probe.feed[value.name] = convert(probe.feed[value.name])
            value.type.tensor_type.elem_type = element
        for tensor in (each for each in probe.model.graph.initializer if each.name in names):
            tensor.CopyFrom(numpy_helper.from_array(convert(numpy_helper.to_array(tensor)), tensor.name))
    except (KeyError, ValueError):  # A sequence, or text.
        return None
    return checked(probe, retypes=True)


def at_opset(probe: Probe, opset: int) -> Probe | None:
    if probe.node.domain or not standard_schema(operator_of(probe.model), opset):
        return None
    probe = copy.deepcopy(probe)
    probe.model.opset_import[0].version = opset
    return checked(probe)


def peers(probe: Probe) -> list[onnx.ValueInfoProto]:
    """The inputs that have the shape of the node's first."""
    first = probe.input(probe.node.input[0]) if probe.node.input else None
    if first is None or first.name not in probe.feed:
        return []
    tensors = (each for each in probe.model.graph.input if each.name in probe.feed)
    return [each for each in tensors if each.type.tensor_type.shape == first.type.tensor_type.shape]


def opened(probe: Probe, axes: slice = slice(0, 1)) -> Probe | None:
    """With free sizes on some axes."""
    probe = copy.deepcopy(probe)
    sizes = [
        (axis, size) for each in peers(probe) for axis, size in list(enumerate(each.type.tensor_type.shape.dim))[axes]
    ]
    for axis, size in sizes:
        size.dim_param = f"n{axis}"
    return checked(probe, reshapes=True) if sizes else None


def at_rank(probe: Probe, rank: int) -> Probe | None:
    """For operators that take any rank: with axes of size 1 added, or the leading ones merged."""
    schema = standard_schema(operator_of(probe.model), probe.model.opset_import[0].version)
    takes_any = schema and len(schema.inputs) <= 3 and not {"kernel_shape", "perm"} & schema.attributes.keys()
    probe = copy.deepcopy(probe)
    values = peers(probe)
    if not takes_any or not values or len(values) != len(probe.model.graph.input):
        return None
    if any(each.dims and each.data_type != TensorProto.INT64 for each in probe.model.graph.initializer):
        return None
    for value in values:
        array = probe.feed[value.name]
        shape = (1,) * (rank - array.ndim) + array.shape if rank >= array.ndim else (-1, *array.shape[::-1][: rank - 1])
        probe.feed[value.name] = array = array.reshape(shape) if array.size else array
        value.CopyFrom(helper.make_tensor_value_info(value.name, value.type.tensor_type.elem_type, array.shape))
    return checked(probe, reshapes=True)


def quantized(probe: Probe, dtype: type[np.generic], zero: int) -> Probe | None:
    """Between `DequantizeLinear` and `QuantizeLinear`, as a quantizer leaves a layer."""
    probe = at_opset(probe, max(probe.model.opset_import[0].version, 13))  # type: ignore[assignment]
    if not probe or "Quantize" in probe.node.op_type or "Dequantize" in probe.node.op_type:
        return None
    graph, node = probe.model.graph, probe.node
    floats = [each.name for each in graph.input if each.type.tensor_type.elem_type == TensorProto.FLOAT]
    if not floats or len(graph.output) != 1 or graph.output[0].type.tensor_type.elem_type != TensorProto.FLOAT:
        return None
    constants = {"q_scale": np.float32(0.1), "q_zero": dtype(zero), "q_bias": np.float32(0.1) * np.float32(0.1)}

    def pair(source: str, result: str) -> list[onnx.NodeProto]:
        return [
            helper.make_node("QuantizeLinear", [source, "q_scale", "q_zero"], [f"{source}_q"], f"{source}_q"),
            helper.make_node("DequantizeLinear", [f"{source}_q", "q_scale", "q_zero"], [result], f"{source}_dq"),
        ]

    before: list[onnx.NodeProto] = []
    has_weights = node.op_type in ("Conv", "ConvTranspose", "Gemm", "MatMul", "Add", "Mul", "Sub", "Div", "PRelu")
    for position, name in enumerate(list(node.input)):
        tensor = next((each for each in graph.initializer if each.name == name), None)
        if name in floats and name not in [each.input[0] for each in before]:
            before += pair(name, f"{name}_f")
        elif tensor and has_weights:
            is_bias = position == 2
            tensor.CopyFrom(numpy_helper.from_array(np.ones(tensor.dims, np.int32 if is_bias else dtype), name))
            inputs = [name, "q_bias"] if is_bias else [name, "q_scale", "q_zero"]
            before.append(helper.make_node("DequantizeLinear", inputs, [f"{name}_f"], f"{name}_dq"))
        elif name not in floats:
            continue
        node.input[position] = f"{name}_f"
    node.output[0] = "unquantized"
    graph.node.extend(pair("unquantized", graph.output[0].name))
    graph.initializer.extend(numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items())
    probe.prepend(*before)
    return checked(probe)


def of_one_node(probe: Probe) -> Iterator[tuple[str, Mutation]]:
    """Those that leave one node, and so can follow each other."""
    yield from ((name, partial(retyped, type_name=name)) for name in TYPES)
    yield from ((f"all-{name}", partial(retyped, type_name=name, throughout=True)) for name in OTHER_FLOATS)
    yield from ((f"rank{rank}", partial(at_rank, rank=rank)) for rank in RANKS)
    yield from ((f"fed{position}", partial(fed, position=position)) for position in range(1, len(probe.node.input)))
    yield "batch", opened
    yield "free", partial(opened, axes=slice(2, None))
    schemas = (standard_schema(operator_of(probe.model), each) for each in range(1, onnx.defs.onnx_opset_version() + 1))
    for opset in sorted({max(schema.since_version, OLDEST_OPSET) for schema in schemas if schema} | {OLDEST_OPSET + 1}):
        yield f"opset{opset}", partial(at_opset, opset=opset)


def with_neighbours() -> Iterator[tuple[str, Mutation]]:
    yield "computed", computed
    yield "int8-qdq", partial(quantized, dtype=np.int8, zero=0)
    yield "uint8-qdq", partial(quantized, dtype=np.uint8, zero=128)
