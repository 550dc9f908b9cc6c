"""Generates the benchmark models. They are deterministic, pass onnx.checker and load in ONNX Runtime.

bench_models.py transformer out.onnx              # 1.5 GB, 4,920 nodes
bench_models.py transformer out.onnx --layers 1 --hidden 64
bench_models.py chain out.onnx --nodes 1000000    # no weights
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Storage = Literal["raw_data", "float_data"] | Path
"""The field that holds the weights, or the file that they are appended to."""

IR_VERSION = 10
OPSET = 20
HEAD_SIZE = 64


class Builder:
    """Appends uniquely named nodes and initializers to a model, in place."""

    def __init__(self, name: str, seed: int = 0, storage: Storage = "raw_data") -> None:
        self.model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="onnxlint-bench")
        self.model.opset_import.append(helper.make_opsetid("", OPSET))
        self.graph = self.model.graph
        self.graph.name = name
        self._rng = np.random.default_rng(seed)
        self._storage = storage

    def op(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        """Add a single-output node and return the name of its output."""
        name = f"{op_type}_{len(self.graph.node)}"
        output = f"{name}_out"
        self.graph.node.append(helper.make_node(op_type, inputs, [output], name, **attributes))
        return output

    def weight(self, *shape: int) -> str:
        """Add a random float32 initializer and return its name."""
        values = (self._rng.random(shape, dtype=np.float32) - 0.5) * 0.04
        name = f"weight_{len(self.graph.initializer)}"
        tensor = self.graph.initializer.add(name=name, data_type=TensorProto.FLOAT, dims=shape)
        payload = values.astype("<f4").tobytes()
        if self._storage == "raw_data":
            tensor.raw_data = payload
        elif isinstance(self._storage, Path):
            _append_external(tensor, payload, self._storage)
        else:
            # Packed float_data (field 4) holds the same bytes as raw_data; merging
            # the wire form avoids making one Python float per element.
            tensor.MergeFromString(b"\x22" + TensorProto(raw_data=payload).SerializeToString()[1:])
        return name

    def constant(self, value: float | Sequence[int], dtype: type[np.generic]) -> str:
        """Add a Constant node and return the name of its output."""
        return self.op("Constant", value=numpy_helper.from_array(np.array(value, dtype=dtype)))

    def finish(self, source: str, result: str, shape: Sequence[int | str]) -> onnx.ModelProto:
        """Declare one float input and one float output of the same shape."""
        self.graph.input.append(helper.make_tensor_value_info(source, TensorProto.FLOAT, shape))
        self.graph.output.append(helper.make_tensor_value_info(result, TensorProto.FLOAT, shape))
        return self.model


def _append_external(tensor: TensorProto, payload: bytes, path: Path) -> None:
    with path.open("ab") as file:
        entries = {"location": path.name, "offset": file.tell(), "length": file.write(payload)}
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))


def _linear(b: Builder, x: str, rows: int, columns: int) -> str:
    return b.op("Add", b.op("MatMul", x, b.weight(rows, columns)), b.weight(columns))


def _layer_norm(b: Builder, x: str, hidden: int) -> str:
    return b.op("LayerNormalization", x, b.weight(hidden), b.weight(hidden), axis=-1)


def _attention(b: Builder, x: str, hidden: int) -> str:
    # Reshape targets are computed at run time, as exporters emit them, so that
    # inference needs data propagation.
    shape = b.op("Shape", x)
    axes = b.constant([0], np.int64)
    batch, sequence = (b.op("Unsqueeze", b.op("Gather", shape, b.constant(axis, np.int64)), axes) for axis in (0, 1))
    heads = b.constant([hidden // HEAD_SIZE, HEAD_SIZE], np.int64)
    split = b.op("Concat", batch, sequence, heads, axis=0)
    query, key, value = (
        b.op("Transpose", b.op("Reshape", _linear(b, x, hidden, hidden), split), perm=perm)
        for perm in ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
    )
    scores = b.op("Mul", b.op("MatMul", query, key), b.constant(HEAD_SIZE**-0.5, np.float32))
    context = b.op("MatMul", b.op("Softmax", scores, axis=-1), value)
    merged = b.op("Reshape", b.op("Transpose", context, perm=[0, 2, 1, 3]), shape)
    return _linear(b, merged, hidden, hidden)


def _feed_forward(b: Builder, x: str, hidden: int) -> str:
    x = _linear(b, x, hidden, 4 * hidden)
    return _linear(b, b.op("Mul", x, b.op("Sigmoid", x)), 4 * hidden, hidden)


def make_transformer(layers: int, hidden: int, storage: Storage, seed: int) -> onnx.ModelProto:
    """A pre-norm encoder: 41 nodes and about 48 * hidden**2 weight bytes per layer."""
    b = Builder("transformer", seed, storage)
    x = "input"
    for _ in range(layers):
        x = b.op("Add", x, _attention(b, _layer_norm(b, x, hidden), hidden))
        x = b.op("Add", x, _feed_forward(b, _layer_norm(b, x, hidden), hidden))
    return b.finish("input", x, ["batch", "sequence", hidden])


def make_chain(nodes: int) -> onnx.ModelProto:
    """A weightless chain with skip connections, as deep as it has nodes."""
    b = Builder("chain")
    x = skip = "input"
    for index in range(nodes):
        match index % 5:
            case 0:
                skip, x = x, b.op("Relu", x)
            case 1:
                x = b.op("Transpose", x, perm=[0, 2, 1])
            case 2:
                x = b.op("Mul", x, skip)
            case 3:
                x = b.op("Softmax", x, axis=-1)
            case _:
                x = b.op("Add", x, skip)
    return b.finish("input", x, ["batch", 64, 64])


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not `{text}`")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    kinds = parser.add_subparsers(dest="kind", required=True)
    transformer = kinds.add_parser("transformer", help="an encoder")
    transformer.add_argument("output", type=Path)
    transformer.add_argument("--layers", type=positive, default=120)
    transformer.add_argument("--hidden", type=positive, default=512)
    transformer.add_argument("--storage", choices=["raw_data", "float_data", "external"], default="raw_data")
    transformer.add_argument("--seed", type=int, default=0)
    chain = kinds.add_parser("chain", help="a graph without weights")
    chain.add_argument("output", type=Path)
    chain.add_argument("--nodes", type=positive, default=100_000)
    args = parser.parse_args()

    if not args.output.parent.is_dir():
        parser.error(f"no such folder: {args.output.parent}")
    if args.kind == "chain":
        model = make_chain(args.nodes)
    elif args.hidden % HEAD_SIZE:
        parser.error(f"--hidden must be a multiple of {HEAD_SIZE}")
    elif args.storage == "external":
        data = args.output.with_name(f"{args.output.name}.data")
        args.output.unlink(missing_ok=True)
        data.unlink(missing_ok=True)
        model = make_transformer(args.layers, args.hidden, data, args.seed)
    else:
        model = make_transformer(args.layers, args.hidden, args.storage, args.seed)
    # An interrupted write must not leave half a model under the final name.
    partial = args.output.with_name(f"{args.output.name}.partial")
    size = partial.write_bytes(model.SerializeToString())
    partial.replace(args.output)
    print(f"{args.output}: {len(model.graph.node):,} nodes, {size:,} bytes", file=sys.stderr)


if __name__ == "__main__":
    main()
