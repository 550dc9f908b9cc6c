"""A read-only view of an analysed model. What is not known for certain is `None`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Union, cast

from onnxlint.plugin._analyses import Cost, Range, given_sizes, read_cost, read_range
from onnxlint.plugin._channel import Channel, Message
from onnxlint.plugin._part import Part, quote
from onnxlint.plugin._size import Size, read_formula
from onnxlint.plugin._tensor import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

Dim = Union[int, Size, None]
"""A fixed size, an expression in the inputs' dynamic sizes such as `2*batch`, or unknown."""

AttributeValue = Union[int, float, str, Tensor, "Graph", tuple[Any, ...], None]

_T = TypeVar("_T")


@dataclass(frozen=True)
class Placement:
    """What has become of the positions along one dimension of the inputs."""

    state: Literal["unknown", "absent", "apart", "mixed"]
    axis: int | None
    """If they are `apart`: where each has its own part, computed from no other."""
    origin: Node | None
    """If they are `mixed`: the node that did it."""


class Tables:
    """All the parts of one model, which refer to each other by their places here."""

    def __init__(self, data: Message, channel: Channel) -> None:
        self.channel = channel
        self.is_current = True
        self.operators: list[Message] = data["operators"]
        self.operator_names = tuple(map(_qualified_name, self.operators))
        self.graphs = tuple(Graph(self, *entry) for entry in enumerate(data["graphs"]))
        self.nodes = tuple(Node(self, *entry) for entry in enumerate(data["nodes"]))
        self.values = tuple(Value(self, *entry) for entry in enumerate(data["values"]))
        self.tensors = tuple(Tensor(*entry, self._current_channel) for entry in enumerate(data["tensors"]))
        self.traits: list[str] = data["traits"]
        self._sizes = {text: read_formula(text, steps, data["dimensions"]) for text, steps in data["formulas"].items()}

    def sizes(self, items: list[Any] | None) -> tuple[Dim, ...] | None:
        return None if items is None else tuple(map(self._sizes.get, items, items))

    def ask(self, about: str, **members: object) -> Message:
        if not self.is_current:
            raise ValueError("that belongs to an earlier model")
        return self.channel.ask(about, **members)

    def _current_channel(self) -> Channel | None:
        return self.channel if self.is_current else None


class _Linked(Part):
    __slots__ = ("_tables",)

    def __init__(self, tables: Tables, index: int, data: Message) -> None:
        self._tables, self._index, self._data = tables, index, data


class _InGraph(_Linked):
    __slots__ = ()

    @property
    def graph(self) -> Graph:
        return self._tables.graphs[int(self._data["graph"])]

    @property
    def is_live(self) -> bool:
        """Whether it reaches an output."""
        return "dead" not in self._data


class Documented:
    __slots__ = ()

    _data: Message

    @property
    def doc(self) -> str:
        return str(self._data.get("doc", ""))

    @property
    def metadata(self) -> Mapping[str, str]:
        return MappingProxyType(self._data.get("metadata", {}))


class Value(_InGraph):
    """An input, an initializer, or the output of a node."""

    __slots__ = ()

    def __str__(self) -> str:
        return quote(self.name)

    @property
    def producer(self) -> Node | None:
        return _pick(self._tables.nodes, self._data.get("producer"))

    @property
    def consumers(self) -> tuple[Node, ...]:
        """Each node that reads it, once; those in subgraphs too."""
        if "_consumers" not in self._data:  # Each of a thousand consumers may ask.
            indices = dict.fromkeys(self._data.get("consumers", ()))
            self._data["_consumers"] = tuple(self._tables.nodes[index] for index in indices)
        return cast("tuple[Node, ...]", self._data["_consumers"])

    @property
    def element_type(self) -> str | None:
        """Of a tensor, in ONNX's spelling: `float`, `double`, `int64`, `bool`."""
        return self._data.get("element_type")

    @property
    def type(self) -> str | None:
        """The element type of a tensor, or that of a container, such as `seq(float)`."""
        return self.element_type or self._data.get("container")

    @property
    def shape(self) -> tuple[Dim, ...] | None:
        return self._tables.sizes(self._data.get("shape"))

    @property
    def rank(self) -> int | None:
        return len(self._data["shape"]) if "shape" in self._data else None

    @property
    def elements(self) -> tuple[Dim | float, ...] | None:
        """Of a small tensor, stored or computed: `(0.5,)` for a scalar, or `("batch", 3)` for the output of `Shape`."""
        items = self._data.get("elements")
        is_real = items is not None and ("float" in (self.element_type or "") or self.element_type == "double")
        return tuple(map(float, items or ())) if is_real else self._tables.sizes(items)

    @property
    def tensor(self) -> Tensor | None:
        """Its initializer, or the stored tensor that has its elements, though perhaps in another shape."""
        return _pick(self._tables.tensors, self._data.get("tensor"))

    @property
    def is_input(self) -> bool:
        """Whether it is an input of its graph that the caller must supply."""
        return "input" in self._data

    @property
    def is_output(self) -> bool:
        """Whether its graph or a subgraph lists it as an output."""
        return "output" in self._data

    @property
    def is_initializer(self) -> bool:
        return "initializer" in self._data

    @property
    def is_constant(self) -> bool:
        """Whether it is certain to be the same on every run."""
        return "constant" in self._data

    def range(self) -> Range:
        """What it can hold, given what the contract and any measurements say of the inputs."""
        return read_range(self._tables.ask("range", value=self._index))

    def placement(self, dimension: str | None = None) -> Placement:
        """What has become of a dynamic dimension of the inputs in it; by default, of the batch."""
        answer = self._tables.ask("placement", value=self._index, dimension=dimension)
        return Placement(answer["state"], answer.get("axis"), _pick(self._tables.nodes, answer.get("origin")))

    def numpy(self) -> NDArray[Any] | None:
        """Its elements, if they are stored or inference has followed them all. See `Tensor.numpy`."""
        from onnxlint.plugin import _arrays

        array = self.tensor.numpy() if self.tensor else None
        if self.is_initializer:
            return array
        elements = self.elements
        if self.producer and self.producer.operator == "Constant" and not self.tensor:
            listed = next(iter(self.producer.attributes.values()), None)
            array = _arrays.from_list(listed, self.element_type) if listed is not None else None
        elif array is None and elements is not None and all(isinstance(item, (int, float)) for item in elements):
            array = _arrays.from_list(elements, self.element_type)
        return None if array is None else _arrays.shaped(array, self.shape)


class _Attributes(dict[str, AttributeValue]):
    implied: Mapping[str, AttributeValue]

    def __missing__(self, name: str) -> AttributeValue:
        return self.implied[name]

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name, self.implied.get(name, default))


class Node(_InGraph, Documented):
    __slots__ = ()

    def __str__(self) -> str:
        if self.name:
            return f"{quote(self.operator)} node {quote(self.name)}"
        output = next(filter(None, self.outputs), None)
        kind = f"{quote(self.operator)} node"
        return f"the {kind} that writes {output}" if output else f"an unnamed {kind}"

    def __repr__(self) -> str:
        return f"<Node: {self}>"

    @property
    def _operator(self) -> Message:
        return self._tables.operators[int(self._data["operator"])]

    @property
    def op_type(self) -> str:
        return str(self._operator.get("type", ""))

    @property
    def domain(self) -> str:
        """Empty for the default domain, however the file spells it."""
        return str(self._operator.get("domain", ""))

    @property
    def operator(self) -> str:
        """`Conv`, `com.microsoft.Gelu`: the name that `node_rule` takes."""
        return self._tables.operator_names[int(self._data["operator"])]

    @property
    def opset(self) -> int | None:
        """The imported version of its domain."""
        return self._operator.get("opset")

    @property
    def version(self) -> int | None:
        """The opset that introduced the form of the operator that applies."""
        return self._operator.get("version")

    @property
    def body(self) -> Graph | None:
        """Of the model's own function, if it calls one."""
        return _pick(self._tables.graphs, self._operator.get("body"))

    @property
    def inputs(self) -> tuple[Value | None, ...]:
        """`None` where an optional one is left out."""
        return tuple(_pick(self._tables.values, index) for index in self._data.get("inputs", ()))

    @property
    def outputs(self) -> tuple[Value | None, ...]:
        return tuple(_pick(self._tables.values, index) for index in self._data.get("outputs", ()))

    def input(self, position: int) -> Value | None:
        """`None` if there is no such input, as there may not be in a broken model."""
        return self._operand("inputs", position)

    def output(self, position: int) -> Value | None:
        return self._operand("outputs", position)

    @property
    def attributes(self) -> Mapping[str, AttributeValue]:
        """With the specification's defaults. One that refers to a function's attribute is `None`.

        One that follows from the inputs, such as `kernel_shape`, can be looked up but is not listed. So `in` still
        tells whether it is written, and a copy of the mapping gives a node the same meaning.
        """
        stated = {**self._operator.get("defaults", {}), **self._data.get("attributes", {})}
        attributes = _Attributes((name, self._convert(attribute)) for name, attribute in stated.items())
        attributes.implied = {name: self._convert(each) for name, each in self._data.get("implied", {}).items()}
        return MappingProxyType(attributes)

    def integer(self, name: str) -> int | None:
        """The attribute, its default or what follows from the inputs, if that is of this type."""
        return cast("int | None", self._attribute(name, "int"))

    def real(self, name: str) -> float | None:
        return cast("float | None", self._attribute(name, "float"))

    def string(self, name: str) -> str | None:
        return cast("str | None", self._attribute(name, "string"))

    def integers(self, name: str) -> tuple[int, ...] | None:
        return cast("tuple[int, ...] | None", self._attribute(name, "ints"))

    def reals(self, name: str) -> tuple[float, ...] | None:
        return cast("tuple[float, ...] | None", self._attribute(name, "floats"))

    def strings(self, name: str) -> tuple[str, ...] | None:
        return cast("tuple[str, ...] | None", self._attribute(name, "strings"))

    @property
    def affects_results(self) -> bool:
        """False too in a function that nothing calls, in `training_info`, or in a branch not known to be reachable."""
        return "idle" not in self._data

    @property
    def traits(self) -> frozenset[str]:
        """What kind of work its operator does, such as `elementwise` or `convolves`. A custom operator has none."""
        return frozenset(self._operator.get("traits", ()))

    def has_trait(self, trait: str) -> bool:
        """Unlike a look into `traits`, it raises if the name is misspelt."""
        if trait not in self._tables.traits:
            raise ValueError(f"unknown trait `{trait}`; there are {', '.join(self._tables.traits)}")
        return trait in self._operator.get("traits", ())

    def cost(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> Cost:
        """Its arithmetic, as in `node.cost(batch=1)`. The sizes that the user gives apply too."""
        return read_cost(self._tables.ask("cost", node=self._index, sizes=given_sizes(sizes, named)))

    def _operand(self, side: str, position: int) -> Value | None:
        indices = self._data.get(side, ())
        return _pick(self._tables.values, indices[position]) if -len(indices) <= position < len(indices) else None

    def _attribute(self, name: str, kind: str) -> AttributeValue:
        attribute = self._data.get("attributes", {}).get(name) or self._operator.get("defaults", {}).get(name)
        attribute = attribute or self._data.get("implied", {}).get(name)
        return self._convert(attribute) if attribute and attribute["type"] == kind else None

    def _convert(self, attribute: Message) -> AttributeValue:
        converters = {
            "float": float,
            "tensor": self._tables.tensors.__getitem__,
            "graph": self._tables.graphs.__getitem__,
        }
        convert: Any = converters.get(attribute["type"].removesuffix("s"), lambda item: item)
        value = attribute.get("value")
        if isinstance(value, list):
            return tuple(map(convert, value))
        return None if value is None else cast(AttributeValue, convert(value))


class Graph(_Linked, Documented):
    """The main graph, a subgraph, the body of a function, or a training graph."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(self._data["phrase"])

    @property
    def role(self) -> Literal["main", "subgraph", "function", "training"]:
        return cast('Literal["main", "subgraph", "function", "training"]', self._data["role"])

    @property
    def path(self) -> str:
        """As in reports: `main`, `main/gate.then_branch`, `my.domain.Block`."""
        return str(self._data.get("path", ""))

    @property
    def owner(self) -> Node | None:
        """The node that holds this subgraph."""
        return _pick(self._tables.nodes, self._data.get("owner"))

    @property
    def nodes(self) -> tuple[Node, ...]:
        """In the order of the file, and without those of subgraphs."""
        return tuple(self._tables.nodes[index] for index in self._data.get("nodes", ()))

    @property
    def inputs(self) -> tuple[Value, ...]:
        """As listed, so perhaps with initializers; see `Value.is_input`."""
        return self._values("inputs")

    @property
    def outputs(self) -> tuple[Value, ...]:
        return self._values("outputs")

    @property
    def values(self) -> tuple[Value, ...]:
        return self._values("values")

    @property
    def initializers(self) -> tuple[Value, ...]:
        return tuple(value for value in self.values if value.is_initializer)

    def _values(self, key: str) -> tuple[Value, ...]:
        return tuple(self._tables.values[index] for index in self._data.get(key, ()))


def _qualified_name(operator: Message) -> str:
    domain, overload = operator.get("domain"), operator.get("overload")
    return (f"{domain}." if domain else "") + str(operator.get("type", "")) + (f":{overload}" if overload else "")


def _pick(parts: tuple[_T, ...], index: int | None) -> _T | None:
    return None if index is None else parts[index]
