"""The parts of a report: plain data, named as in the JSON format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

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
    findings = tuple(_read_finding(finding, entry["path"]) for finding in entry["findings"])
    fixed = tuple(AppliedFix(**_known(fix, AppliedFix)) for fix in entry.get("fixed", ()))
    skipped, not_checked = tuple(entry.get("skipped", ())), tuple(entry.get("not_checked", ()))
    return FileReport(entry["path"], entry["complete"], findings, fixed, skipped, not_checked)


def _read_finding(entry: Mapping[str, Any], path: str) -> Finding:
    location = Location(**_known(entry.get("location", {}), Location))
    converted = {"path": path, "location": location, "notes": tuple(entry.get("notes", ()))}
    if "source" in entry:
        converted["source"] = Source(**_known(entry["source"], Source))
    if "fix" in entry:
        converted["fix"] = Fix(**_known(entry["fix"], Fix))
    return Finding(**_known({**entry, **converted}, Finding))


def _known(entry: Mapping[str, Any], kind: type[Location | Source | Fix | Finding]) -> dict[str, Any]:
    """The format may gain keys without a change of version."""
    return {field.name: entry[field.name] for field in fields(kind) if field.name in entry}
