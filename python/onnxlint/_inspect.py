"""`inspect`: a model's interface, size and cost."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Union

from onnxlint._command import Dims, Paths, Shapes, refusal, run_on, setup_flags, size_flags
from onnxlint._records import read_record, read_records
from onnxlint._sources import Model, StrPath

Count = Union[int, str, None]
"""A number, a formula in the free dimensions in Python's syntax, or `None` if it is unknown."""


@dataclass(frozen=True)
class Value:
    """An input or an output, as inferred. What is unknown is `None`."""

    name: str
    type: str | None
    shape: tuple[Count, ...] | None
    declared: str | None = None


@dataclass(frozen=True)
class Dimension:
    """The sizes at which a free dimension works. A bound that does not apply is `None`."""

    name: str
    min: int | None = None
    max: int | None = None
    step: int | None = None
    text: str | None = None
    remainders: tuple[int, ...] = ()
    """If more sizes run than `min` and `step` say: what they leave when divided by `step`."""
    also: tuple[int, ...] = ()
    """Sizes below `min` that run too."""


@dataclass(frozen=True)
class Tensor:
    """A stored tensor."""

    name: str
    type: str
    shape: tuple[int, ...]
    bytes: int


@dataclass(frozen=True)
class CostPart:
    """The arithmetic of a node or a module."""

    name: str
    macs: Count
    flops: Count
    share: float
    """Of all FLOPs, from 0 to 1."""
    op_type: str | None = None
    remainder: bool = False
    """Of a module: only the nodes outside its submodules are meant."""


@dataclass(frozen=True)
class Uncounted:
    """A node or an input whose cost is missing from some totals."""

    name: str
    reason: str
    missing_from: tuple[str, ...]
    op_type: str | None = None


@dataclass(frozen=True)
class CostTotals:
    """What one call costs. Unless they are `complete`, the totals lack something."""

    macs: Count
    flops: Count
    peak_activation_bytes: Count
    complete: bool


@dataclass(frozen=True)
class Cost(CostTotals):
    """The totals, with what they lack and where the work is."""

    uncounted: tuple[Uncounted, ...]
    worst_cases: tuple[str, ...]
    heaviest_nodes: tuple[CostPart, ...]
    heaviest_modules: tuple[CostPart, ...]
    peak_node: str | None = None


@dataclass(frozen=True)
class Inspection:
    """What `inspect` found, named as in the JSON format."""

    producer: str
    producer_version: str
    ir_version: int | None
    opsets: Mapping[str, int]
    inputs: tuple[Value, ...]
    outputs: tuple[Value, ...]
    dimensions: tuple[Dimension, ...]
    nodes: int
    functions: int
    operators: Mapping[str, int]
    parameters: int
    tensors: int
    tensor_bytes: int
    external_bytes: int
    largest_tensors: tuple[Tensor, ...]
    cost: Cost
    json: Mapping[str, Any] = field(repr=False, compare=False)
    """The whole document of `--format json`."""
    batching: Literal["independent", "mixed", "unknown"] = "unknown"
    relations: tuple[str, ...] = ()
    """What must hold between dimensions, in words."""


def inspect(
    model: Model,
    *,
    shapes: Shapes | None = None,
    dims: Dims | None = None,
    plugins: Paths | None = None,
    trust_plugins: bool = False,
    config: StrPath | None = None,
    isolated: bool = False,
    name: StrPath | None = None,
    data_dir: StrPath | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Inspection:
    """Describe one model, as `onnxlint inspect` does. The arguments are those of `check`.

    Raises:
        UsageError: An option or a size is bad, or `model` is not one readable model.
        TypeError: `model` is of no kind that `check` takes.
    """
    options = [
        *size_flags(shapes, dims),
        *setup_flags(config, isolated, plugins, trust_plugins, time_limit, memory_limit),
    ]
    done = run_on(model, ["inspect", "--format=json", *options], name, data_dir)
    if done.returncode != 0:
        raise refusal(done)
    document = json.loads(done.stdout)
    return read_record(
        Inspection,
        document,
        producer=document["producer"]["name"],
        producer_version=document["producer"]["version"],
        opsets={opset["domain"]: opset["version"] for opset in document["opsets"]},
        inputs=read_records(Value, document["inputs"]),
        outputs=read_records(Value, document["outputs"]),
        dimensions=read_records(Dimension, document["dimensions"]),
        largest_tensors=read_records(Tensor, document["largest_tensors"]),
        cost=_read_cost(document["cost"]),
        json=document,
    )


def _read_cost(entry: Mapping[str, Any]) -> Cost:
    return read_record(
        Cost,
        entry,
        uncounted=read_records(Uncounted, entry["uncounted"]),
        heaviest_nodes=read_records(CostPart, entry["heaviest_nodes"]),
        heaviest_modules=read_records(CostPart, entry["heaviest_modules"]),
    )
