"""What the parts of a model have in common."""

from __future__ import annotations

from onnxlint.plugin._channel import Message

_LONGEST_NAME = 160


def quote(name: str) -> str:
    """In backticks, and shortened just as the built-in rules do it."""
    encoded = name.encode()
    if len(encoded) <= _LONGEST_NAME:
        return f"`{name}`"
    half = _LONGEST_NAME // 2
    return f"`{encoded[:half].decode(errors='ignore')}...{encoded[-half:].decode(errors='ignore')}`"


class Part:
    """A view of one entry of the model's tables. There is one object for each, so `is` and sets work."""

    __slots__ = ("_data", "_index")

    _index: int
    _data: Message

    def __hash__(self) -> int:
        return self._index  # Not the address, so that a set has the same order on every run.

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def name(self) -> str:
        """May be empty."""
        return str(self._data.get("name", ""))
