"""The result of a run, and the exceptions that carry one."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from onnxlint._errors import OnnxlintError
from onnxlint._findings import FileReport, Finding

# Each is legible on a light page and on a dark one.
_COLOURS = {"error": "#e5484d", "warning": "#b87d00", "note": "#2f81f7"}
# The program escapes line breaks in a model's text, so only its own words can start a line.
_HEADLINE = re.compile(r"^((error|warning|note)(?:\[[^\]\n]*\])?)(:.*)$", re.MULTILINE)


@dataclass(frozen=True, repr=False)
class Report:
    """What `check` found. It prints as the command's text output, and is true if it passed."""

    files: tuple[FileReport, ...]
    failures: tuple[str, ...]
    """A message for each path that could not be checked."""
    exit_code: int
    """The command's: 0 for a pass, 1 for findings at or above `fail_on`, 2 if something was not checked."""
    text: str
    diff: str = ""
    """Under `diff=True`, what `fix` would change. The exit code is then 1 if that is anything."""
    timings: str = ""
    """Under `timings=True`, the tables of `--timings`."""
    config: str | None = None
    """The path of the configuration that was read."""
    rules_off: tuple[str, ...] = ()
    """The default rules that were off for any file."""
    json: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The whole document of `--format json`."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Of every file and severity."""
        return tuple(finding for file in self.files for finding in file.findings)

    @property
    def complete(self) -> bool:
        """Whether every path was opened and every analysis finished."""
        return not self.failures and all(file.complete for file in self.files)

    @property
    def passed(self) -> bool:
        """Whether the run is complete and has no finding at or above `fail_on`."""
        return self.exit_code == 0 and self.complete

    def raise_for_findings(self) -> None:
        """Raise `FindingsError` unless the report passed: its subclass `IncompleteError` if it is not complete."""
        __tracebackhide__ = True  # pytest then shows the caller's line.
        if not self.complete:
            raise IncompleteError(self)
        if not self.passed:
            raise FindingsError(self)

    def __bool__(self) -> bool:
        # Otherwise `assert check(model)` could never fail.
        return self.passed

    def __str__(self) -> str:
        return self.text.rstrip("\n")

    def __repr__(self) -> str:
        return f"<Report of {_count(len(self.files), 'file')}: {self._tally()}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        body = _HEADLINE.sub(
            lambda line: f'<b><span style="color:{_COLOURS[line[2]]}">{line[1]}</span>{line[3]}</b>',
            html.escape(str(self)),
        )
        # The classes stop notebooks from reading `$...$` in a name as mathematics.
        return f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{body}</pre>'

    def _tally(self) -> str:
        counts = Counter[str](finding.severity for finding in self.findings)
        found = ", ".join(_count(counts[severity], severity) for severity in _COLOURS if counts[severity])
        skipped = sorted({check for file in self.files for check in file.skipped})
        unchecked = f", not checked: {', '.join(skipped)}" if skipped else ""
        return (found or "no findings") + ("" if self.complete else ", incomplete") + unchecked


class FindingsError(OnnxlintError):
    """A report did not pass. The message is its text."""

    __module__ = "onnxlint"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"{self.report._tally()}\n\n{self.report}"


class IncompleteError(FindingsError):
    """A report did not pass because something was not checked."""

    __module__ = "onnxlint"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
