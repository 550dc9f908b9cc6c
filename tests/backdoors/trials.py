"""Audits a host with and without each gate."""

import json
import subprocess
import tempfile
from pathlib import Path

import onnx

from .constructions import CONSTRUCTIONS
from .published import FORMS
from .splicing import is_working_backdoor, plant_trigger, splice, splice_form

CLEAN = "clean"
FOUND, LISTED, UNSEEN = "found", "listed", "unseen"


def constructed_gates(host):
    return [(each.__name__, splice(host, each), plant_trigger) for each in CONSTRUCTIONS]


def published_gates(host):
    return [(form.name, model, form.plant) for form in FORMS if (model := splice_form(host, form))]


def outcome_of(file):
    if any(finding["rule"] == "trigger-gate" for finding in file["findings"]):
        return FOUND
    nodes = [node for path in file["inventory"]["side_paths"] for node in path["nodes"]]
    return LISTED if any("spliced" in node for node in nodes) else UNSEEN


def try_host(binary, host, gates, optimize=lambda model: model):
    """The outcome for the host as it is, and for each of the gates that works in it once it is optimized."""
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(host.model, Path(folder, f"{CLEAN}.onnx"))
        for name, spliced, plant in gates(host):
            model = optimize(spliced)
            if is_working_backdoor(host, model, plant):
                onnx.save(model, Path(folder, f"{name}.onnx"))
        command = [binary, "audit", "--select", "trigger-gate", "--format", "json", folder]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return {Path(file["path"]).stem: outcome_of(file) for file in report["files"]}
