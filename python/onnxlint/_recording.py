"""A session in which every value is an output, and the running extremes of each. Only `measure` imports it."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from onnxlint._errors import UsageError
from onnxlint._large_protos import is_too_large

# What NumPy holds without an extension, by ONNX Runtime's names.
_MEASURABLE = {
    f"tensor({name})"
    for name in (
        "float",
        "double",
        "float16",
        "bool",
        *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)),
    )
}
_FLOATS = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT16)
_FATAL_ONLY = 4


@dataclass
class Extremes:
    """Of the finite elements, with a count of the others."""

    least: float = math.inf
    most: float = -math.inf
    infinities: int = 0
    nans: int = 0

    def add(self, array: np.ndarray[Any, Any]) -> Extremes:
        if array.dtype == np.float16:
            array = array.astype(np.float32)  # NumPy is many times faster on these.
        if array.size == 0:
            return self
        least, most = float(array.min()), float(array.max())
        if not (math.isfinite(least) and math.isfinite(most)):
            self.nans += int(np.isnan(array).sum())
            self.infinities += int(np.isinf(array).sum())
            return self.add(array[np.isfinite(array)])
        self.least, self.most = min(self.least, least), max(self.most, most)
        return self

    def entry(self) -> dict[str, float]:
        ends = {"min": self.least, "max": self.most} if self.least <= self.most else {}
        counts = {"infinities": self.infinities, "nans": self.nans}
        return {**ends, **{key: count for key, count in counts.items() if count}}


class Recording:
    def __init__(self, model: object, providers: Sequence[Any]) -> None:
        proto = _load(model)
        graph = proto.graph
        self.runs = 0
        self._identity = {"nodes": len(graph.node), "wiring": _wiring_digest(graph)}
        self._weights = {
            tensor.name: Extremes().add(onnx.numpy_helper.to_array(tensor)).entry()
            for tensor in graph.initializer
            if tensor.data_type in _FLOATS or tensor.data_type in (onnx.TensorProto.INT8, onnx.TensorProto.UINT8)
        }
        listed = {output.name for output in graph.output}
        made = [name for node in graph.node for name in node.output if name and name not in listed]
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in made)
        self._session = _open(proto, providers)
        self._outputs = [output.name for output in self._session.get_outputs() if output.type in _MEASURABLE]
        self._inputs = [each.name for each in self._session.get_inputs() if each.type in _MEASURABLE]
        self._values = {name: Extremes() for name in (*self._inputs, *self._outputs)}
        if not self._outputs:
            raise UsageError("the model computes no tensor of numbers, so there is nothing to measure")

    def run(self, feed: Mapping[str, Any]) -> None:
        try:
            results = self._session.run(self._outputs, dict(feed))
        except Exception as error:  # ONNX Runtime's have no common base.
            raise UsageError(f"run {self.runs + 1} failed: {error}") from error
        for name in self._inputs:
            given = feed[name]
            self._values[name].add(given.numpy() if isinstance(given, onnxruntime.OrtValue) else np.asarray(given))
        for name, result in zip(self._outputs, results):
            self._values[name].add(result)
        self.runs += 1

    def summary(self) -> dict[str, Any]:
        values = {name: entry for name, extremes in self._values.items() if (entry := extremes.entry())}
        return {"runs": self.runs, **self._identity, "values": values, "weights": self._weights}


def _load(model: object) -> onnx.ModelProto:
    """A copy that may be changed."""
    if isinstance(model, onnx.ModelProto):
        copy = onnx.ModelProto()
        copy.CopyFrom(model)
        return copy
    if not isinstance(model, (Path, bytes, bytearray, memoryview)):
        raise TypeError(f"expected a path, bytes or an onnx.ModelProto, not {type(model).__name__}")
    try:
        return onnx.load(str(model)) if isinstance(model, Path) else onnx.load_from_string(bytes(model))
    except Exception as error:  # Each of protobuf's implementations has its own type.
        raise UsageError(f"cannot load the model: {error}") from error


def _open(proto: onnx.ModelProto, providers: Sequence[Any]) -> Any:
    options = onnxruntime.SessionOptions()
    # Fusions would do away with the very values that are to be measured.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_cpu_mem_arena = False  # It never shrinks.
    options.log_severity_level = _FATAL_ONLY
    try:
        if not is_too_large(proto):
            return onnxruntime.InferenceSession(proto.SerializeToString(), options, providers=list(providers))
        with tempfile.TemporaryDirectory(prefix="onnxlint-") as folder:
            path = str(Path(folder, "model.onnx"))
            onnx.save(proto, path, save_as_external_data=True)
            return onnxruntime.InferenceSession(path, options, providers=list(providers))
    except Exception as error:
        raise UsageError(f"ONNX Runtime cannot load the model: {error}") from error


def _wiring_digest(graph: onnx.GraphProto) -> str:
    """As linter/ranges/measurements.cpp computes it."""
    total = 0
    for node in graph.node:
        sides = ("".join(f"{name}\0" for name in side) for side in (node.input, node.output))
        digest = 0xCBF29CE484222325
        for byte in "\n".join((node.op_type, *sides)).encode():
            digest = (digest ^ byte) * 0x100000001B3 % 2**64
        total += digest
    return f"{total % 2**64:016x}"
