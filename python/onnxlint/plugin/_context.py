"""How a rule reports."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from onnxlint.plugin._fix import Fix, state_fix
from onnxlint.plugin._graph import Graph, Node, Value
from onnxlint.plugin._model import Model

Severity = Literal["error", "warning", "note"]


class Context:
    """One rule at work on one model."""

    def __init__(self, model: Model, fixes: str | None = None) -> None:
        self._model = model
        self._fixes = fixes

    @property
    def model(self) -> Model:
        return self._model

    def report(
        self,
        at: Node | Value | Graph | Model,
        message: str,
        *,
        notes: Iterable[str] = (),
        help: str | None = None,
        severity: Severity | None = None,
        subject: str | None = None,
        trail: Iterable[Node] = (),
        fix: Fix | None = None,
    ) -> None:
        """Report a finding.

        Args:
            at: What it points at.
            message: Makes sense alone, and has no closing stop. `f"{node}"` names a node, value or graph.
            notes: The evidence, with the numbers.
            help: What to do.
            severity: A level below the rule's own, for weaker evidence.
            subject: What `[[allow]]` and the fingerprint know the finding by, if not the name of `at`.
            trail: The path that the finding is about, for the reports that draw.
            fix: How to mend it.
        """
        if not isinstance(at, (Node, Value, Graph, Model)):
            raise TypeError(f"a finding points at a Node, Value, Graph or Model, not at {type(at).__name__}")
        if not isinstance(message, str) or not message:
            raise TypeError(f"a finding needs a message, not {message!r}")
        if at._tables is not self._model._tables:
            raise ValueError(f"{at} belongs to an earlier model")
        place = {} if isinstance(at, Model) else {type(at).__name__.lower(): at._index}
        offer, payloads = (None, []) if fix is None else state_fix(fix, self._model._tables, self._fixes)
        self._model._tables.channel.send(
            "finding",
            payloads,
            **place,
            message=message,
            notes=[notes] if isinstance(notes, str) else list(notes),
            help=help,
            severity=severity,
            subject=subject,
            trail=[node._index for node in trail],
            fix=offer,
        )
