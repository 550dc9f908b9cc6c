"""One place where a pattern was found."""

from __future__ import annotations

from typing import Any

from onnxlint.plugin._channel import Message
from onnxlint.plugin._graph import Node, Tables


class Match:
    __slots__ = ("_data", "_tables")

    def __init__(self, tables: Tables, data: Message) -> None:
        self._tables, self._data = tables, data

    def __str__(self) -> str:
        return f"the match that ends in {self.root}"

    def __getitem__(self, name: str) -> Any:
        """The `Value` that a name stands for, or the `Node` of a label; `None` for what is optional and left out."""
        captures = self._data["captures"]
        if name not in captures:
            raise LookupError(f"the pattern has no `{name}`; it has {', '.join(captures) or 'no names'}")
        if "node" in captures[name]:
            return self._tables.nodes[captures[name]["node"]]
        return self._tables.values[captures[name]["value"]] if captures[name] else None

    @property
    def root(self) -> Node:
        """The node of the pattern's last call."""
        return self._tables.nodes[int(self._data["root"])]

    @property
    def nodes(self) -> tuple[Node, ...]:
        """All that the calls matched, in the order of the file."""
        return tuple(self._tables.nodes[index] for index in self._data["nodes"])

    @property
    def is_exclusive(self) -> bool:
        """Whether nothing else reads what the nodes before the root write, so that a fix can do away with them."""
        return bool(self._data["exclusive"])
