"""As much of GitHub's runner as it takes to follow action.yml."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .files import ROOT, read_yaml

ACTION = read_yaml("action.yml")


@dataclass
class Job:
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def commands(self):
        """The lines that the runner would obey."""
        obeyed, resume = [], None
        for line in re.split("[\r\n]", self.log):
            if resume:
                resume = None if line == resume else resume
            elif line.startswith("::stop-commands::"):
                resume = f"::{line.removeprefix('::stop-commands::')}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        assert resume is None
        return obeyed


def run_action(workspace, inputs=None, *, event="push", event_base="", sha=None, earlier_summary=""):
    """The cache's steps are passed over."""
    assert set(inputs or {}) <= set(ACTION["inputs"])
    context = {f"inputs.{name}": (inputs or {}).get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    context["github.event.pull_request.base.sha"] = event_base

    def value_of(term):
        return term.strip("'") if term.startswith("'") else context.get(term)

    def expand(text):
        def first_set(match):
            return next(filter(None, (value_of(term.strip()) for term in match[1].split("||"))), "")

        return re.sub(r"\$\{\{(.*?)\}\}", first_set, text)

    temp = Path(tempfile.mkdtemp(prefix="runner temp", dir=workspace.folder.parent))
    summary, output = temp / "summary", temp / "output"
    summary.write_text(earlier_summary)
    variables = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_EVENT_NAME": event,
        "GITHUB_OUTPUT": str(output),
        "GITHUB_SHA": sha or workspace.git("rev-parse", "HEAD"),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(temp),
    }
    log = ""
    for step in ACTION["runs"]["steps"]:
        if "run" not in step:
            continue
        output.write_text("")
        own = {name: expand(value) for name, value in step["env"].items()}
        done = workspace.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], **variables, **own)
        log += done.stdout
        for line in output.read_text().splitlines():
            name, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{name}"] = value
        if done.returncode != 0:
            break
    outputs = {name: expand(spec["value"]) for name, spec in ACTION["outputs"].items()}
    return Job(done.returncode, log, summary.read_text(), outputs)
