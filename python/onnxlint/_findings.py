"""The parts of a report: plain data, named as in the JSON format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from onnxlint._records import read_optional, read_record, read_records

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Location:
    """Where in a model a finding is. What does not apply is `None`."""

    graph: str | None = None
    node: str | None = None
    op_type: str | None = None
    value: str | None = None
    byte_offset: int | None = None
    byte_length: int | None = None
    line: int | None = None
    column: int | None = None
    module: str | None = None


@dataclass(frozen=True)
class Source:
    """The line of Python behind a finding."""

    path: str
    line: int
    column: int | None = None
    function: str | None = None
    code: str | None = None
    in_workspace: bool = False
    changed: bool = False


@dataclass(frozen=True)
class Fix:
    """A change to the model that mends a finding."""

    safety: Literal["safe", "unsafe"]
    title: str


@dataclass(frozen=True)
class AppliedFix(Fix):
    """One that was made."""

    rule: str


@dataclass(frozen=True)
class Finding:
    """One fault in one model."""

    path: str
    rule: str
    category: str
    severity: Severity
    message: str
    fingerprint: str
    location: Location = Location()
    notes: tuple[str, ...] = ()
    help: str | None = None
    subject: str | None = None
    excerpt: str | None = None
    source: Source | None = None
    fix: Fix | None = None


@dataclass(frozen=True)
class FileReport:
    """The findings of one model. It is not `complete` if the analysis crashed, reached a limit or lacked weights."""

    path: str
    complete: bool
    findings: tuple[Finding, ...]
    fixed: tuple[AppliedFix, ...] = ()
    """What was mended before the model was linted."""
    skipped: tuple[str, ...] = ()
    """The checks that were left out, wholly or in part, such as `weights`."""
    not_checked: tuple[str, ...] = ()
    """The same in words, with the cause."""


def read_file_report(entry: Mapping[str, Any]) -> FileReport:
    findings = tuple(read_finding(finding, entry["path"]) for finding in entry["findings"])
    return read_record(FileReport, entry, findings=findings, fixed=read_records(AppliedFix, entry.get("fixed", ())))


def read_finding(entry: Mapping[str, Any], path: str) -> Finding:
    return read_record(
        Finding,
        entry,
        path=path,
        location=read_record(Location, entry.get("location", {})),
        source=read_optional(Source, entry.get("source")),
        fix=read_optional(Fix, entry.get("fix")),
    )
