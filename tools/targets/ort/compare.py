"""Holds `onnxlint targets` against real releases of ONNX Runtime, which it downloads.

PYTHONPATH=tools .env/test/bin/python -m targets.ort.compare [--corpus FOLDER] [--release 1.20] [-v]

A verdict agrees if it is `fails` exactly when the release, with its default settings, does not load the model. An error
is false if the release runs the model, optimized or not. Exits 1 on a false error, or if a release is below 99%.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx
from conformance_data import conformance_folder
from targets.ort import models, probes
from targets.ort.releases import DEFAULT_CACHE, ROOT, VERSIONS, Release, minor

LEAST_AGREEMENT = 0.99


@dataclass
class Tally:
    models: int = 0
    loaded: int = 0
    missed: list[str] = field(default_factory=list)  # It does not load, and the verdict is not `fails`.
    failed_later: list[str] = field(default_factory=list)  # The verdict is `fails`; it loads, and does not run.
    doubted: list[str] = field(default_factory=list)  # It runs, and got a warning.
    false_errors: list[str] = field(default_factory=list)
    unoptimized: int = 0  # The false errors that agree, since the model loads only without optimization.

    @property
    def agreed(self) -> int:
        wrong = self.missed + self.failed_later + self.doubted + self.false_errors
        return self.models - len(wrong) + self.unoptimized

    def print(self, title: str, verbose: bool) -> None:
        kinds = {key: getattr(self, key) for key in ("missed", "failed_later", "doubted", "false_errors")}
        counts = ", ".join(f"{len(lines)} {kind.replace('_', ' ')}" for kind, lines in kinds.items())
        share = self.agreed / max(self.models, 1)
        print(f"{title}: {self.agreed} of {self.models} agree ({share:.1%}); {self.loaded} load; {counts}", flush=True)
        for kind, lines in kinds.items() if verbose else []:
            print("".join(f"    {kind} {line}\n" for line in lines), end="")


def verdicts(binary: Path, target: str, folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    command = [str(binary), "targets", "--isolated", "--format=json", f"--target={target}", str(folder)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    found = {Path(model["path"]): model["targets"][0] for model in report["models"]}
    unreadable = {"verdict": "fails", "certain": True, "blocker": {"message": "not a readable model"}}
    return ((path, found.get(path, unreadable)) for path in sorted(folder.rglob("*.onnx")))


def runs(release: Release, path: Path, recorded: Path) -> bool:
    """On its recorded inputs, or else on ones. A model that cannot be fed counts as running if it loads."""
    try:
        model = models.with_defaults(onnx.load(path), recorded)
    except Exception:  # Whatever keeps `onnx` from reading it.
        return any(release.attempt(path, optimize=level, run=False).loads for level in (False, True))
    can_feed = all(value.type.tensor_type.elem_type for value in model.graph.input)
    encoded = model.SerializeToString()
    return any(
        release.attempt(path, optimize=level, run=False).loads
        and release.attempt(encoded, optimize=level, run=can_feed).stage == "ok"
        for level in (False, True)
    )


def compare(binary: Path, release: Release, folder: Path, originals: Path) -> Tally:
    tally = Tally()
    for path, verdict in verdicts(binary, f"onnxruntime:{release.name}", folder):
        name = path.relative_to(folder)
        source = path if folder == originals else path.read_bytes()  # Bytes can be recognised in the next run.
        outcome = release.attempt(source, optimize=True, run=False)
        tally.models += 1
        tally.loaded += outcome.loads
        if verdict["verdict"] != "fails":
            if not outcome.loads:
                tally.missed.append(f"{name}: {outcome.said.strip()[-200:]}")
            continue
        line = f"{name}: {verdict['blocker']['message']}"
        if not runs(release, path, originals / name.parent / "test_data_set_0"):
            tally.failed_later += [line] if outcome.loads else []
        elif verdict["certain"]:
            tally.false_errors.append(line)
            tally.unoptimized += not outcome.loads
        elif outcome.loads:
            tally.doubted.append(line)
    return tally


def write_restamped(release: Release, folder: Path) -> None:
    """The conformance models with their versions lowered to the release's, which would refuse many at a glance."""
    newest = {domain: probes.newest_accepted(release, domain) for domain in (None, *probes.LIMITED_DOMAINS)}
    for path in conformance_folder().rglob("*.onnx"):
        model = onnx.load(path)
        model.ir_version = min(model.ir_version, newest[None])
        for opset in model.opset_import:
            opset.version = min(opset.version, newest.get(opset.domain, opset.version))
        copy = folder / path.relative_to(conformance_folder())
        copy.parent.mkdir(parents=True, exist_ok=True)
        onnx.save(model, copy)


def tallies(binary: Path, release: Release, corpus: Path | None) -> Iterator[tuple[str, Tally]]:
    yield "conformance", compare(binary, release, conformance_folder(), conformance_folder())
    with tempfile.TemporaryDirectory() as scratch:
        write_restamped(release, Path(scratch))
        yield "restamped", compare(binary, release, Path(scratch), conformance_folder())
    if corpus:
        yield "corpus", compare(binary, release, corpus, corpus)


def main() -> int:
    versions = {minor(each): each for each in VERSIONS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, help="a folder of further models")
    parser.add_argument("--release", action="append", choices=versions, help="default: oldest, middle and newest")
    parser.add_argument("--onnxlint", type=Path, default=ROOT / "build" / "bin" / "onnxlint")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="where packages and answers are kept")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    names = list(versions)
    holds = True
    for name in arguments.release or [names[0], names[len(names) // 2], names[-1]]:
        with Release(arguments.cache.resolve(), versions[name]) as release:
            results = dict(tallies(arguments.onnxlint, release, arguments.corpus))
        for title, tally in results.items():
            tally.print(f"{name} {title}", arguments.verbose)
        agreed, total = (sum(getattr(each, key) for each in results.values()) for key in ("agreed", "models"))
        holds = holds and agreed >= LEAST_AGREEMENT * total and not any(each.false_errors for each in results.values())
    return 0 if holds else 1


if __name__ == "__main__":
    raise SystemExit(main())
