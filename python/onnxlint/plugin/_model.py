"""The model as a whole."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, cast

from onnxlint.plugin._analyses import Cost, Dimension, given_sizes, read_cost, read_dimension
from onnxlint.plugin._channel import Channel, Message
from onnxlint.plugin._graph import Documented, Graph, Node, Tables, Value
from onnxlint.plugin._tensor import Tensor


class Model(Documented):
    """It may be invalid: the built-in rules report that, and a plugin's rules run all the same."""

    __slots__ = ("_data", "_tables")

    def __init__(self, data: Message, channel: Channel) -> None:
        self._data = data
        self._tables = Tables(data, channel)

    def __str__(self) -> str:
        return "the model"

    @property
    def graph(self) -> Graph:
        """The main one."""
        return self._tables.graphs[int(self._data["graph"])]

    @property
    def graphs(self) -> tuple[Graph, ...]:
        """The main graph, subgraphs, the bodies of functions, and training graphs."""
        return self._tables.graphs

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Of every graph."""
        return self._tables.nodes

    @property
    def values(self) -> tuple[Value, ...]:
        """Of every graph."""
        return self._tables.values

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        """Initializers and the tensors in attributes; for a sparse one, its values and its indices."""
        return self._tables.tensors

    @property
    def path(self) -> str | None:
        """`None` for standard input and for fixtures."""
        return self._data.get("path")

    @property
    def ir_version(self) -> int | None:
        return self._data.get("ir_version")

    @property
    def opsets(self) -> Mapping[str, int]:
        """By domain; the default one is `""`."""
        return MappingProxyType(self._data["opsets"])

    @property
    def producer_name(self) -> str:
        return str(self._data.get("producer_name", ""))

    @property
    def producer_version(self) -> str:
        return str(self._data.get("producer_version", ""))

    @property
    def domain(self) -> str:
        return str(self._data.get("domain", ""))

    @property
    def model_version(self) -> int:
        return int(self._data["model_version"])

    def dimensions(self) -> Mapping[str, Dimension]:
        """The dynamic dimensions of the inputs by name, each with the sizes at which the model runs."""
        return {each["name"]: read_dimension(each) for each in self._tables.ask("dimensions")["dimensions"]}

    def relations(self) -> tuple[str, ...]:
        """In words, what must hold between several dimensions."""
        return tuple(self._tables.ask("dimensions")["relations"])

    def cost(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> Cost:
        """The arithmetic and memory of one call, as in `model.cost(batch=1)`. See `Node.cost`."""
        return read_cost(self._tables.ask("cost", sizes=given_sizes(sizes, named)))

    def batching(self) -> Literal["independent", "mixed", "unknown"]:
        """Whether one sample's results depend on another's."""
        return cast('Literal["independent", "mixed", "unknown"]', self._tables.ask("batching")["batching"])
