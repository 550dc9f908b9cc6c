"""Custom operators: their schemas, and their shape functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, NoReturn

from onnxlint.plugin._channel import Message
from onnxlint.plugin._size import Size


class Call:
    """A node whose outputs are being inferred. It fits its signature, whose shapes its outputs already have.

    A size that is no number is a `Size` that stands for it. It serves for arithmetic, but not for comparing.
    """

    def __init__(self, data: Message) -> None:
        self._data = data
        self._steps: list[Message] = []

    def __str__(self) -> str:
        return str(self._data["phrase"])

    @property
    def attributes(self) -> Mapping[str, Any]:
        """With the signature's defaults. One that holds a tensor or a graph is `None`."""
        return MappingProxyType({name: _plain(each) for name, each in self._data["attributes"].items()})

    @property
    def input_count(self) -> int:
        return len(self._data["inputs"])

    @property
    def output_count(self) -> int:
        return int(self._data["outputs"])

    def has(self, input: int) -> bool:
        """False if the input is left out."""
        return 0 <= input < self.input_count and self._data["inputs"][input] is not None

    def element_type(self, input: int) -> str | None:
        return self._input(input).get("element_type")

    def shape(self, input: int) -> tuple[int | Size, ...] | None:
        """`None` if even the rank is unknown."""
        return self._sizes("shape", input)

    def elements(self, input: int) -> tuple[int | Size, ...] | None:
        """Of a small integer tensor, such as a computed shape."""
        return self._sizes("elements", input)

    def require_rank(self, input: int, rank: int) -> tuple[int | Size, ...]:
        """Return the shape. A node that certainly has another rank is reported, and the function ends."""
        self._steps.append({"do": "require_rank", "input": input, "rank": rank})
        shape = self.shape(input)
        if shape is not None and len(shape) != rank:
            raise _Stop
        return (Size("?"),) * rank if shape is None else shape

    def require_dim(self, input: int, axis: int, size: int | Size, why: str) -> None:
        """`why` explains the size, as in `the number of channels`. A dimension that this forces counts as pinned."""
        self._steps.append({"do": "require_dim", "input": input, "axis": axis, "size": _text(size), "why": why})

    def set_shape(self, output: int, shape: Iterable[int | Size | None]) -> None:
        self._steps.append({"do": "set_shape", "output": output, "shape": [_text(size) for size in shape]})

    def set_type(self, output: int, element_type: str) -> None:
        self._steps.append({"do": "set_type", "output": output, "element_type": element_type})

    def reject(
        self, message: str, *, fault: Literal["shape", "type", "attribute"] = "shape", help: str | None = None
    ) -> NoReturn:
        """Say that the node certainly cannot run. `f"{call}"` names it."""
        self._steps.append({"do": "reject", "fault": fault, "message": message, "help": help})
        raise _Stop

    def _input(self, input: int) -> Message:
        return self._data["inputs"][input] if self.has(input) else {}

    def _sizes(self, kind: str, input: int) -> tuple[int | Size, ...] | None:
        sizes = self._input(input).get(kind)
        if sizes is None:
            return None
        return tuple(Size(f"{kind}{input}[{at}]") if size is None else size for at, size in enumerate(sizes))


class _Stop(BaseException):
    """Ends a shape function whose steps already say why."""


@dataclass(frozen=True)
class Operator:
    description: Message
    infer: Callable[[Call], object] | None

    def steps_for(self, call: Call) -> list[Message]:
        try:
            if self.infer and (result := self.infer(call)) is not None:
                raise TypeError(f"the shape function returned a {type(result).__name__}; it should call `set_shape`")
        except _Stop:
            pass
        return call._steps


declared: list[Operator] = []


def declare_operator(
    name: str,
    *,
    inputs: Sequence[str] = (),
    outputs: Sequence[str],
    attributes: Sequence[str] = (),
    types: Mapping[str, Sequence[str]] | None = None,
    since: int = 1,
    version: int = 1,
    infer: Callable[[Call], object] | None = None,
) -> None:
    """Give a custom operator a schema, so that its nodes are checked and inference goes through them.

    Args:
        name: With its domain, as in `com.acme.Warp`.
        inputs: Each as in `X: T[N, C, H, W]` or `bias?: float`.
        outputs: Likewise, as in `Y: T[N, C, 2 * H, 2 * W]`.
        attributes: Each as in `tile: int = 2`.
        types: What each type variable may be, as in `{"T": ["float", "float16"]}`.
        since: The version of the domain that brought this form.
        version: The newest version of the domain that the plugin knows.
        infer: A shape function, for what the signature cannot say.
    """
    description = {
        "name": name,
        "inputs": _listed(inputs),
        "outputs": _listed(outputs),
        "attributes": _listed(attributes),
        "types": {variable: _listed(allowed) for variable, allowed in (types or {}).items()},
        "since": since,
        "version": version,
        "infers": infer is not None,
    }
    declared.append(Operator(description, infer))


def _listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _plain(attribute: Message) -> object:
    convert: Any = float if attribute["type"].startswith("float") else lambda item: item
    value = attribute.get("value")
    return tuple(map(convert, value)) if isinstance(value, list) else None if value is None else convert(value)


def _text(size: object) -> str:
    if size is not None and not isinstance(size, Size) and not hasattr(size, "__index__"):
        raise TypeError(f"a size is an integer, a `Size` or `None`, not {size!r}")
    return "?" if size is None else str(size)
