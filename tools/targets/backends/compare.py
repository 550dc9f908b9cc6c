"""Holds `onnxlint targets` against the real OpenVINO, pnnx and onnx2ncnn.

A verdict agrees if it is `fails` exactly when the real target does not take the model. An error is false if it does.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from conformance_data import conformance_folder
from targets.backends import probes
from targets.backends.verdicts import Verdicts, installed
from targets.ort.compare import Tally, verdicts
from targets.ort.releases import minor

LEAST_AGREEMENT = {"openvino": 0.95}


def compare(binary: Path, real: Verdicts, folder: Path, every: int = 1) -> Tally:
    tally = Tally()
    target = f"openvino:{minor(installed('openvino'))}" if real.target == "openvino" else real.target
    for path, verdict in sorted(verdicts(binary, target, folder), key=lambda pair: str(pair[0]))[::every]:
        stage, said = real.of(path)
        if stage == "skipped":
            continue
        name = path.relative_to(folder)
        tally.models += 1
        tally.loaded += stage == "ok"
        if verdict["verdict"] != "fails" and stage != "ok":
            tally.missed.append(f"{name}: {stage}: {said[-200:]}")
        elif verdict["verdict"] == "fails" and stage == "ok":
            wrong = tally.false_errors if verdict["certain"] else tally.doubted
            wrong.append(f"{name}: {verdict['blocker']['message']}")
    return tally


def tallies(binary: Path, real: Verdicts, corpus: Path | None, every: int) -> Iterator[tuple[str, Tally]]:
    with tempfile.TemporaryDirectory() as scratch:
        probes.save_all(Path(scratch))
        yield "probes", compare(binary, real, Path(scratch))
    yield "conformance", compare(binary, real, conformance_folder(), every)
    if corpus:
        yield "corpus", compare(binary, real, corpus)


def holds(binary: Path, target: str, corpus: Path | None, *, every: int, verbose: bool) -> bool:
    """Prints the figures. Fails on a false error, or on too little agreement."""
    result = True
    with Verdicts(target) as real:
        for title, tally in tallies(binary, real, corpus, every):
            tally.print(f"{target} {title}", verbose)
            result = result and not tally.false_errors and tally.agreed >= LEAST_AGREEMENT.get(target, 0) * tally.models
    return result
