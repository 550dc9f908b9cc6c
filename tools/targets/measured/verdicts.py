"""What onnxlint says of models."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from targets.ort.releases import ROOT
from targets.profile_toml import PROFILES

ONNXLINT = ROOT / "build" / "bin" / "onnxlint"
TARGET_RULES = ("unsupported-", "target-", "unverified-")
Verdicts = dict[Path, dict[str, Any]]


def verdicts(targets: list[str], paths: list[Path]) -> dict[str, Verdicts]:
    """By the profiles as they are in the checkout, which may be newer than those in the program."""
    with tempfile.TemporaryDirectory() as folder:
        for path in PROFILES.iterdir():
            text = re.sub(r'(?m)^((?:extends|fallback) = "[\w-]+)', r"\1.toml", path.read_text())
            Path(folder, path.name).write_text(text)
        files = (re.sub(r"^[\w-]+", r"\g<0>.toml", each) for each in targets)
        flags = ["--isolated", "--format=json", "--jobs=1", *(f"--target={each}" for each in files)]
        command = [str(ONNXLINT), "targets", *flags, *map(str, paths)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    models = json.loads(done.stdout or "{}").get("models", [])
    if len(models) < len(paths):
        raise RuntimeError(done.stderr)
    return {
        target: {Path(folder, each["path"]).resolve(): each["targets"][index] for each in models}
        for index, target in enumerate(targets)
    }


def without_faults(paths: list[Path]) -> list[Path]:
    """No profile speaks of a model that has a fault of its own."""
    said = verdicts(["onnxruntime"], paths)["onnxruntime"]
    return [
        path for path in paths if "blocker" not in said[path] or said[path]["blocker"]["rule"].startswith(TARGET_RULES)
    ]
