"""Stored tensors, whose elements stay on disk until they are asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from onnxlint.plugin._channel import Channel, Message
from onnxlint.plugin._part import Part, quote

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Statistics:
    """Of a tensor's elements. `min` to `deviation` describe the `finite` ones, and are 0 if there is none."""

    count: int
    finite: int
    zeros: int
    nans: int
    positive_infinities: int
    negative_infinities: int
    min: float
    max: float
    mean: float
    deviation: float
    hash: str
    """Of the elements alone, however they are stored."""


class Tensor(Part):
    """An initializer, or a tensor in an attribute."""

    __slots__ = ("_current_channel",)

    def __init__(self, index: int, data: Message, current_channel: Callable[[], Channel | None]) -> None:
        self._index, self._data, self._current_channel = index, data, current_channel

    def __str__(self) -> str:
        return quote(self.name)

    @property
    def element_type(self) -> str:
        return str(self._data["element_type"])

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._data["shape"])

    @property
    def stored_size(self) -> int:
        """In bytes."""
        return int(self._data["stored_size"])

    @property
    def is_external(self) -> bool:
        return "external" in self._data

    def numpy(self) -> NDArray[Any] | None:
        """Read the elements, anew on each call; `None` if they are missing or malformed.

        Floats that NumPy lacks become `float32`, integers narrower than a byte become `int8` or `uint8`, and strings
        become objects of type `bytes`.
        """
        from onnxlint.plugin import _arrays

        chunks = self._channel().read(self._index)
        return None if chunks is None else _arrays.from_chunks(chunks, self.element_type, self.shape)

    def statistics(self) -> Statistics | None:
        """From the one pass over the weights that all rules share. A rule that calls this sets `reads_weights`."""
        answer = self._channel().measure(self._index)
        if answer is None:
            return None
        answer.update({name: float(answer[name]) for name in ("min", "max", "mean", "deviation")})
        return Statistics(**{field.name: answer[field.name] for field in fields(Statistics)})

    def _channel(self) -> Channel:
        channel = self._current_channel()
        if channel is None:
            raise ValueError(f"the tensor {self} belongs to an earlier model")
        return channel
