"""The result of `diff`: plain data, named as in the JSON format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from onnxlint._findings import Finding, read_finding
from onnxlint._records import read_optional, read_record, read_records


@dataclass(frozen=True)
class Totals:
    """The size of one version of a model."""

    nodes: int
    parameters: int
    bytes: int


@dataclass(frozen=True)
class Change:
    """A part of a model that differs. `old` and `new` are text, and numbers for operators."""

    name: str
    change: Literal["added", "removed", "changed", "renamed"]
    old: str | int | None = None
    new: str | int | None = None
    old_name: str | None = None
    cause: str | None = None
    """Of a weight whose values differ: what the difference looks like."""
    relative_change: float | None = None


@dataclass(frozen=True)
class NodeName:
    """A node, or a value that a change borders on."""

    name: str
    op_type: str
    graph: str | None = None
    module: str | None = None


@dataclass(frozen=True)
class NodeDetail:
    """An attribute or an input of a node that differs."""

    name: str
    wiring: bool
    old: str | None = None
    new: str | None = None


@dataclass(frozen=True)
class NodeChange:
    """One place at which the graphs differ."""

    change: str
    old: tuple[NodeName, ...]
    new: tuple[NodeName, ...]
    reads: tuple[NodeName, ...]
    feeds: tuple[NodeName, ...]
    details: tuple[NodeDetail, ...]


@dataclass(frozen=True)
class ModelDiff:
    """What changed in one model. `old` is `None` if it was added, and `new` if it was removed."""

    path: str
    status: Literal["modified", "added", "removed", "renamed", "unchanged"]
    old: Totals | None
    new: Totals | None
    inputs: tuple[Change, ...]
    outputs: tuple[Change, ...]
    properties: tuple[Change, ...]
    opsets: tuple[Change, ...]
    metadata: tuple[Change, ...]
    operators: tuple[Change, ...]
    graph_changed: bool
    nodes: tuple[NodeChange, ...]
    weights: tuple[Change, ...]
    same_weights: int
    uncompared_weights: int
    breaking_changes: tuple[Finding, ...]
    new_findings: tuple[Finding, ...]
    gone_findings: tuple[Finding, ...]
    json: Mapping[str, Any] = field(repr=False, compare=False)
    """Its entry in the JSON document."""
    old_path: str | None = None


@dataclass(frozen=True, repr=False)
class DiffReport:
    """What `diff` found. It prints as the command's text output, and is true if it passed."""

    models: tuple[ModelDiff, ...]
    failures: tuple[str, ...]
    """A message for each model that could not be compared."""
    notes: tuple[str, ...]
    exit_code: int
    """The command's: 0 for a pass, 1 for a breaking change, 2 if something was not compared."""
    text: str
    json: Mapping[str, Any] = field(compare=False)
    """The whole document of `--format json`."""

    @property
    def breaking_changes(self) -> tuple[Finding, ...]:
        """Of every model."""
        return tuple(finding for model in self.models for finding in model.breaking_changes)

    @property
    def new_findings(self) -> tuple[Finding, ...]:
        """Of every model."""
        return tuple(finding for model in self.models for finding in model.new_findings)

    @property
    def passed(self) -> bool:
        """Whether everything was compared, and nothing fails."""
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text.rstrip("\n")

    def __repr__(self) -> str:
        # pytest shows this for a failed assertion.
        counts = f"breaking changes: {len(self.breaking_changes)}, new findings: {len(self.new_findings)}"
        return f"<DiffReport that {'passed' if self.passed else 'failed'}; {counts}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def read_model_diff(entry: Mapping[str, Any]) -> ModelDiff:
    changes = ("inputs", "outputs", "properties", "opsets", "metadata", "operators", "weights")
    findings = ("breaking_changes", "new_findings", "gone_findings")
    return read_record(
        ModelDiff,
        entry,
        json=entry,
        nodes=tuple(_read_place(each["change"], place) for each in entry.get("nodes", ()) for place in each["places"]),
        **{key: read_optional(Totals, entry.get(key)) for key in ("old", "new")},
        **{key: read_records(Change, entry[key]) for key in changes},
        **{key: tuple(read_finding(finding, entry["path"]) for finding in entry[key]) for key in findings},
    )


def _read_place(change: str, place: Mapping[str, Any]) -> NodeChange:
    nodes = {key: read_records(NodeName, place.get(key, ())) for key in ("old", "new", "reads", "feeds")}
    return NodeChange(change=change, details=read_records(NodeDetail, place.get("details", ())), **nodes)
