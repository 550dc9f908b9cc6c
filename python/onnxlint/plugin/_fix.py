"""How a rule mends a model. It only states the change: onnxlint writes it, and checks the result."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, Union

from onnxlint.plugin._channel import Message
from onnxlint.plugin._failure import describe
from onnxlint.plugin._graph import Node, Tables, Value
from onnxlint.plugin._tensor import Tensor

_Part = TypeVar("_Part", Node, Value)


@dataclass(frozen=True, eq=False)
class NewValue:
    """A tensor that a fix has added, or an output of a node that it has added."""

    _editor: Editor
    _number: int


Operand = Union[Value, NewValue, None]
"""`None` leaves an optional input out."""


@dataclass(frozen=True)
class Fix:
    """What `context.report` takes as `fix`."""

    title: str
    """Says what it does, as in `fold it into the weights`."""
    write: Callable[[Editor], object]
    """Is called at once, and only if such fixes are being applied."""
    safe: bool = False
    """Whether the results stay as they are. Otherwise the fix needs `--unsafe-fixes`."""


class Editor:
    """Takes the steps of one fix. The nodes and initializers that they leave unread are removed."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._steps: list[Message] = []
        self._payloads: list[bytes] = []
        self._added = 0

    def add_tensor(self, data: object, element_type: str | None = None, *, name: str = "") -> NewValue:
        """Add a constant.

        Args:
            data: A NumPy array, a number or a list of numbers.
            element_type: What to convert it to. By default that of the array, or else `float`, `int64` or `bool`.
            name: A wish, which gets a number if it is taken.
        """
        if isinstance(data, (list, tuple)) and all(type(item) in (bool, int, float) for item in data):
            tensor = _listed(data, [len(data)], element_type)
        elif type(data) in (bool, int, float):
            tensor = _listed([data], [], element_type)
        else:
            from onnxlint.plugin import _arrays

            element_type, shape, payload = _arrays.to_bytes(data, element_type)
            tensor = {"element_type": element_type, "shape": shape, "size": len(payload)}
            self._payloads.append(payload)
        self._step("add_tensor", name=name, **tensor)
        return self._new_values(1)[0]

    def add_node(
        self, operator: str, inputs: Iterable[Operand], attributes: Mapping[str, object] | None = None
    ) -> NewValue:
        """Add a node such as `Conv` or `com.acme.Warp`, and return its output. Its domain is imported if need be."""
        return self.add_node_with_outputs(operator, inputs, attributes, count=1)[0]

    def add_node_with_outputs(
        self, operator: str, inputs: Iterable[Operand], attributes: Mapping[str, object] | None = None, *, count: int
    ) -> tuple[NewValue, ...]:
        """Likewise for a node with several outputs."""
        self._step("add_node", operator=operator, inputs=[self._operand(each) for each in inputs], outputs=count)
        outputs = self._new_values(count)
        for name, value in (attributes or {}).items():
            self._step("set_attribute", name=name, **self._attribute(name, value))
        return outputs

    def set_attribute(self, node: Node, name: str, value: object) -> None:
        """`value` is a number, a string, a list of either, or a tensor."""
        self._step("set_attribute", node=self._index(node, Node), name=name, **self._attribute(name, value))

    def remove_attribute(self, node: Node, name: str) -> None:
        self._step("set_attribute", node=self._index(node, Node), name=name)

    def set_operator(self, node: Node, operator: str) -> None:
        """The node keeps its name, inputs, outputs and attributes."""
        self._step("set_operator", node=self._index(node, Node), operator=operator)

    def set_input(self, node: Node, position: int, operand: Operand) -> None:
        if position < 0:
            raise IndexError(f"the position of an input counts from 0 up, and cannot be {position}")
        self._step("set_input", node=self._index(node, Node), input=position, to=self._operand(operand))

    def replace(self, old: Value | None, new: Operand) -> None:
        """Make all that reads `old` read `new`, except this fix's own nodes. An output of the model keeps its name."""
        self._step("replace", value=self._index(old, Value), to=self._operand(new))

    def remove(self, node: Node) -> None:
        """Nothing may read its outputs in the end."""
        self._step("remove", node=self._index(node, Node))

    def _step(self, kind: str, **members: object) -> None:
        self._steps.append({"do": kind, **members})

    def _new_values(self, count: int) -> tuple[NewValue, ...]:
        self._added += count
        return tuple(NewValue(self, -number - 1) for number in range(self._added - count, self._added))

    def _index(self, part: object, kind: type[_Part]) -> int:
        if not isinstance(part, kind):
            raise TypeError(f"expected a {kind.__name__} of the model, not {type(part).__name__}")
        if part._tables is not self._tables:
            raise ValueError(f"{part} belongs to an earlier model")
        return part._index

    def _operand(self, operand: object) -> int | None:
        if isinstance(operand, NewValue):
            if operand._editor is not self:
                raise ValueError("that value was added by another fix")
            return operand._number
        if operand is not None and not isinstance(operand, Value):
            hint = "take its `output(0)`" if isinstance(operand, Node) else "pass a constant through `add_tensor`"
            raise TypeError(f"a node reads values, not {type(operand).__name__}; {hint}")
        return None if operand is None else self._index(operand, Value)

    def _attribute(self, name: str, given: object) -> Message:
        value: Any = self.add_tensor(given.numpy(), given.element_type) if isinstance(given, Tensor) else given
        if isinstance(value, NewValue):
            return {"tensor": self._operand(value)}
        is_list = isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0
        items = [item.tolist() if hasattr(item, "tolist") else item for item in (value if is_list else [value])]
        if all(isinstance(item, str) for item in items):
            return {"value": items if is_list else value}
        if not all(isinstance(item, (int, float)) for item in items):
            raise TypeError(f"the attribute `{name}` takes a number, a string, a list of either or a tensor: {given!r}")
        numbers = [_json_number(item) for item in items]
        kind = "float" if any(isinstance(item, float) for item in items) else "int"
        return {"type": kind, "value": numbers if is_list else numbers[0]}


def state_fix(fix: Fix, tables: Tables, wanted: str | None) -> tuple[Message, list[bytes]]:
    """The `fix` of a finding, and the bytes that follow it. `wanted` says which fixes are being applied."""
    if not isinstance(fix, Fix):
        raise TypeError(f"`fix` takes a `Fix(title, write)`, not {type(fix).__name__}")
    offer = {"title": fix.title, "safe": fix.safe}
    if wanted != "all" and not (wanted and fix.safe):
        return offer, []
    editor = Editor(tables)
    try:
        fix.write(editor)
    except Exception as error:
        message, places = describe(error, frames=1)
        return {**offer, "failure": "; ".join([message, *places])}, []
    return {**offer, "steps": editor._steps}, editor._payloads


def _listed(items: Sequence[Any], shape: list[int], element_type: str | None) -> Message:
    kinds = set(map(type, items))
    usual = "float" if float in kinds else "bool" if kinds == {bool} else "int64"
    return {"element_type": element_type or usual, "shape": shape, "elements": list(map(_json_number, items))}


def _json_number(number: float) -> float | str:
    if isinstance(number, int):
        return int(number)
    return number if math.isfinite(number) else str(number)
