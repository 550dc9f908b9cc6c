"""Puts models before onnxlint, ONNX Runtime and onnx.checker, and finds where they disagree."""

import collections
import functools
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import onnxruntime

from .cases import Case, conformance_cases
from .mutations import mutate
from .outcomes import Outcome, classify, is_rightly_rejected
from .reference import Reference, Verdict

# Larger ones differ from the rest in nothing but the time that they take.
LARGEST_MUTATED = 200_000
FOR_TARGET = ("--target", f"onnxruntime:{onnxruntime.__version__}")


@dataclass
class Trial:
    case: Case
    runtime: Verdict
    checker: Verdict
    report: dict

    @property
    def outcome(self):
        return classify(self.case.model, self.runtime)

    @property
    def errors(self):
        return [finding for finding in self.report["findings"] if finding["severity"] == "error"]

    @property
    def objections(self):
        """The findings that say that the model is against the specification."""
        findings = self.report["findings"]
        return [each for each in findings if each["category"] in ("validity", "opset", "file") and is_objection(each)]

    def describe(self):
        lines = [f"{self.case.name}: {getattr(self.case, 'change', 'unchanged')}"]
        lines += [f"    {each.stage}: {each.message[-260:]}" for each in (self.runtime, self.checker) if not each.ok]
        lines += [f"    {each['severity']}[{each['rule']}]: {each['message']}" for each in self.objections[:3]]
        return "\n".join(lines)


def is_objection(finding):
    return finding["severity"] != "note" or finding["rule"] == "unknown-opset"


OTHER_REFUSALS = (Outcome.RUNTIME_LIMIT, Outcome.TOO_NEW, Outcome.INPUT_DEPENDENT)
DISAGREEMENTS = {
    "false-errors": lambda trial: trial.outcome is Outcome.RUNS and bool(trial.errors),
    "crashes": lambda trial: not trial.report["complete"],
    "misses": lambda trial: trial.outcome is Outcome.INVALID and not trial.errors,
    "other-misses": lambda trial: trial.outcome in OTHER_REFUSALS and not trial.errors,
    "checker-misses": lambda trial: is_rightly_rejected(trial.checker) and not trial.objections,
}


def lint(binary, cases, options=()):
    """The JSON report of each case, from one run."""
    with tempfile.TemporaryDirectory() as folder:
        for i, case in enumerate(cases):
            Path(folder, f"{i}.onnx").write_bytes(case.model.SerializeToString())
        command = [binary, "check", "--isolated", "--format", "json", *options, folder]
        done = subprocess.run(command, capture_output=True, check=False)
    reports = {int(Path(file["path"]).stem): file for file in json.loads(done.stdout)["files"]}
    return [reports[i] for i in range(len(cases))]


def ask_references(cases):
    with Reference() as reference:
        return [(reference.execute(case.model, case.inputs), reference.check(case.model)) for case in cases]


def try_cases(binary, cases, verdicts=None, options=()):
    verdicts = verdicts or ask_references(cases)
    reports = lint(binary, cases, options)
    return [Trial(case, *pair, report) for case, pair, report in zip(cases, verdicts, reports, strict=True)]


def runnable(cases):
    with Reference() as reference:
        return [case for case in cases if reference.execute(case.model, case.inputs).ok]


@functools.cache
def runnable_conformance_cases():
    return runnable(conformance_cases())


def mutants_of(cases, seed):
    def size(case):
        return case.model.ByteSize() + sum(getattr(value, "nbytes", 0) for value in case.inputs.values())

    return [mutate(case, seed) for case in cases if size(case) <= LARGEST_MUTATED]


class Score:
    def __init__(self):
        self.outcomes = collections.Counter()
        self.with_error = collections.Counter()
        self.disagreements = {kind: [] for kind in DISAGREEMENTS}

    def add(self, trials):
        for trial in trials:
            self.outcomes[trial.outcome] += 1
            self.with_error[trial.outcome] += bool(trial.errors)
            for kind, applies in DISAGREEMENTS.items():
                if applies(trial):
                    self.disagreements[kind].append(trial)

    @property
    def caught(self):
        return self.with_error[Outcome.INVALID] / max(self.outcomes[Outcome.INVALID], 1)

    @property
    def caught_of_all(self):
        """Whatever the reason for the refusal, which is what a target should tell."""
        refusals = (Outcome.INVALID, *OTHER_REFUSALS)
        return sum(self.with_error[each] for each in refusals) / max(sum(self.outcomes[each] for each in refusals), 1)

    def describe(self, kind):
        return "\n".join(trial.describe() for trial in self.disagreements[kind])

    def __str__(self):
        lines = [f"Of {self.outcomes.total()} models given to ONNX Runtime,"]
        lines += [f"{self.outcomes[each]:7} {each.value} ({self.with_error[each]} get an error)" for each in Outcome]
        lines.append(
            f"{self.caught:.2%} of those refused as invalid get an error, and {self.caught_of_all:.2%} of all refused."
        )
        lines.append(", ".join(f"{kind}: {len(trials)}" for kind, trials in self.disagreements.items()))
        return "\n".join(lines)
