"""`targets`: which runtimes run a model."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from onnxlint._command import Dims, Paths, Shapes, errors_of, flag, flags, refusal, run_on, setup_flags, size_flags
from onnxlint._records import read_optional, read_record, read_records
from onnxlint._sources import Model, StrPath


@dataclass(frozen=True)
class Blocker:
    """The first reason why a target does not simply run a model."""

    rule: str
    message: str
    help: str | None = None
    node: str | None = None
    op_type: str | None = None


@dataclass(frozen=True)
class Cut:
    """One reason why nodes are left to a fallback, and what mending it would gain at most."""

    node: str
    op_type: str
    nodes: int
    pieces_saved: int
    macs_share: float
    message: str
    help: str


@dataclass(frozen=True)
class Partition:
    """How a target shares a model with its fallback."""

    pieces: int
    nodes: int
    accelerated_nodes: int
    fallback_nodes: tuple[str, ...]
    causes: tuple[Cut, ...]
    accelerated_macs_share: float | None = None
    estimated: bool = False


@dataclass(frozen=True)
class Verdict:
    """How one target fares with one model."""

    target: str
    verdict: Literal["runs", "falls-back", "unknown", "fails"]
    certain: bool
    release: str | None = None
    blocker: Blocker | None = None
    further_blockers: int = 0
    basis: Literal["measured", "documents"] = "documents"
    partition: Partition | None = None


@dataclass(frozen=True)
class ModelTargets:
    """The verdicts on one model."""

    path: str
    targets: tuple[Verdict, ...]
    oldest_onnxruntime: str | None = None


@dataclass(frozen=True)
class TargetReport:
    """What `targets` found. It is true if every target runs every model, if need be on a fallback."""

    models: tuple[ModelTargets, ...]
    failures: tuple[str, ...]
    """A message for each path that could not be judged."""
    json: Mapping[str, Any] = field(repr=False, compare=False)
    """The whole document of `--format json`."""

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Of every model."""
        return tuple(verdict for model in self.models for verdict in model.targets)

    def __bool__(self) -> bool:
        # Otherwise `assert targets(model)` could never fail.
        return not self.failures and all(each.verdict in ("runs", "falls-back") for each in self.verdicts)


def targets(
    model: Model,
    *,
    targets: Paths | None = None,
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
    jobs: int | None = None,
) -> TargetReport:
    """Hold models against runtimes, as `onnxlint targets` does. The arguments are those of `check`.

    Without `targets`, those of the configuration are asked, or else all that are built in.

    Raises:
        UsageError: An option, a size or the configuration is bad, or no model could be judged.
        TypeError: `model` is of no kind that `check` takes.
    """
    options = [
        *flags("--target", targets),
        *flag("--jobs", jobs),
        *size_flags(shapes, dims),
        *setup_flags(config, isolated, plugins, trust_plugins, time_limit, memory_limit),
    ]
    done = run_on(model, ["targets", "--format=json", *options], name, data_dir)
    document = json.loads(done.stdout or "{}")
    if not document.get("models"):
        raise refusal(done)
    return TargetReport(tuple(map(_read_model, document["models"])), tuple(errors_of(done)), document)


def _read_model(entry: Mapping[str, Any]) -> ModelTargets:
    return read_record(ModelTargets, entry, targets=tuple(map(_read_verdict, entry["targets"])))


def _read_verdict(entry: Mapping[str, Any]) -> Verdict:
    partition = None
    if found := entry.get("partition"):
        partition = read_record(Partition, found, causes=read_records(Cut, found["causes"]))
    return read_record(Verdict, entry, blocker=read_optional(Blocker, entry.get("blocker")), partition=partition)
