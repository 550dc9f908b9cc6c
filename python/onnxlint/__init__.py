"""Finds mistakes in ONNX models without running them.

    onnxlint.check("model.onnx").raise_for_findings()

The work is done by a bundled program in a process of its own, so nothing here can clash with your `onnx` or `protobuf`.
"""

from typing import TYPE_CHECKING

from onnxlint._binary import binary_path
from onnxlint._check import check
from onnxlint._diff import diff
from onnxlint._diff_report import Change, DiffReport, ModelDiff, NodeChange, NodeDetail, NodeName, SizeTrial, Totals
from onnxlint._errors import OnnxlintError, UsageError
from onnxlint._findings import AppliedFix, FileReport, Finding, Fix, Location, Severity, Source
from onnxlint._inspect import Cost, CostPart, CostTotals, Dimension, Inspection, Tensor, Uncounted, Value, inspect
from onnxlint._measure import measure
from onnxlint._report import FindingsError, IncompleteError, Report
from onnxlint._targets import Blocker, Cut, ModelTargets, Partition, TargetReport, Verdict, targets

__all__ = [
    "AppliedFix",
    "Blocker",
    "Change",
    "Cost",
    "CostPart",
    "CostTotals",
    "Cut",
    "DiffReport",
    "Dimension",
    "FileReport",
    "Finding",
    "FindingsError",
    "Fix",
    "IncompleteError",
    "Inspection",
    "Location",
    "ModelDiff",
    "ModelTargets",
    "NodeChange",
    "NodeDetail",
    "NodeName",
    "OnnxlintError",
    "Partition",
    "Report",
    "Severity",
    "SizeTrial",
    "Source",
    "TargetReport",
    "Tensor",
    "Totals",
    "Uncounted",
    "UsageError",
    "Value",
    "Verdict",
    "binary_path",
    "check",
    "diff",
    "inspect",
    "measure",
    "targets",
]

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name):
        if name != "__version__":
            raise AttributeError(f"module 'onnxlint' has no attribute {name!r}")
        from onnxlint._binary import run

        return run(["--version"]).stdout.decode().split()[-1]
