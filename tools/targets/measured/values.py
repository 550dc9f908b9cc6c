"""The values of a probe: their types, their shapes, and where they come from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

import onnx
from onnx import TensorProto, numpy_helper

LARGEST_VALUE = 64


class Origin(IntEnum):
    STORED = 0
    FOLDABLE = 1
    FREE_SIZE = 2
    DATA = 3


@dataclass
class Value:
    type: str | None = None
    shape: list[int | str | None] | None = None
    origin: Origin = Origin.DATA
    numbers: list[float] | None = None
    producer: str = ""
    consumers: list[str] = field(default_factory=list)
    source: "Value | None" = None  # The first input of its producer.

    @property
    def is_dynamic(self) -> bool:
        return any(isinstance(size, str) for size in self.shape or [])

    @property
    def size(self) -> int | None:
        count = 1
        for size in [None] if self.shape is None else self.shape:
            if not isinstance(size, int):
                return None
            count *= size
        return count


def declared(info: onnx.ValueInfoProto) -> Value:
    kind, tensor = info.type.WhichOneof("value"), info.type.tensor_type
    if kind != "tensor_type":
        return Value(kind and kind.removesuffix("_type").replace("sequence", "seq"))
    shape: list[int | str | None] = [
        size.dim_value if size.HasField("dim_value") else None if size.dim_param[:3] in ("", "unk") else size.dim_param
        for size in tensor.shape.dim
    ]
    name = TensorProto.DataType.Name(tensor.elem_type).lower() if tensor.elem_type else None
    return Value(name, shape if tensor.HasField("shape") else None)


def stored(tensor: TensorProto) -> Value:
    value = Value(TensorProto.DataType.Name(tensor.data_type).lower(), list(tensor.dims), Origin.STORED)
    if (value.size or 0) <= LARGEST_VALUE and value.type not in ("string", "complex64", "complex128"):
        value.numbers = numpy_helper.to_array(tensor).astype(float).ravel().tolist()
    return value


def nodes_of(graph: onnx.GraphProto, values: dict[str, Value]) -> Iterator[onnx.NodeProto]:
    """Those of subgraphs too. Enters what is known of each value."""
    values |= {info.name: declared(info) for info in [*graph.value_info, *graph.output, *graph.input]}
    values |= {tensor.name: stored(tensor) for tensor in graph.initializer}
    for node in graph.node:
        inputs = [values.setdefault(name, Value()) for name in node.input if name]
        origin = max([Origin.FOLDABLE, *(each.origin for each in inputs)])
        for each in inputs:
            each.consumers.append(node.op_type)
        if node.op_type in ("Shape", "Size"):
            origin = Origin.FOLDABLE if inputs[0].size is not None else Origin.FREE_SIZE
        for attribute in node.attribute:
            if attribute.HasField("g"):
                origin = Origin.DATA
                yield from nodes_of(attribute.g, values)
            elif node.op_type == "Constant" and attribute.HasField("t"):
                values[node.output[0]] = stored(attribute.t)
        for name in filter(None, node.output):
            origin = Origin.STORED if node.op_type == "Constant" else origin
            values[name] = replace(values.get(name, Value()), origin=origin, producer=node.op_type)
            if node.op_type in ("Identity", "Concat") and len(inputs) == 1:
                values[name].numbers = inputs[0].numbers
            values[name].source = inputs[0] if inputs else None
        yield node
