"""What a real target does with a model. It can crash or spin, so it runs in another process. Answers are cached."""

import hashlib
import json
import multiprocessing
import os
import resource
import shutil
import signal
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib.metadata import version
from pathlib import Path
from typing import Self

from targets.backends import real_ncnn, real_openvino

Verdict = tuple[str, str]  # `ok`, `skipped`, `misread`, `died` or the stage that failed, and a message.

CACHE = Path(__file__).parents[3] / "build" / "backend-verdicts"
CPU_SECONDS = 20
ADDRESS_SPACE = 8 << 30
JUDGES = {"openvino": real_openvino.verdict, "ncnn": real_ncnn.verdict, "ncnn-legacy": real_ncnn.legacy_verdict}


def installed(target: str) -> str:
    """Names what gives the verdicts, so that those of another version are not reused."""
    if target == "openvino":
        return version("openvino")
    if target == "ncnn":
        return f"{version('pnnx')}-{version('ncnn')}"
    program = shutil.which("onnx2ncnn")
    if program is None:
        raise FileNotFoundError("onnx2ncnn is not on PATH")
    return f"{hashlib.sha256(Path(program).read_bytes()).hexdigest()[:12]}-{version('ncnn')}"


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    os.dup2(null, 2)


def judge(target: str, path: Path) -> Verdict:
    # Processor time, so that a busy machine changes no verdict. The signal kills the process.
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    return JUDGES[target](path)


class Verdicts:
    """Use it in a `with`. Delete the cache after changing how a verdict is reached."""

    def __init__(self, target: str) -> None:
        self.target = target
        self.file = CACHE / f"{target}-{installed(target)}.jsonl"
        lines = self.file.read_text().splitlines() if self.file.exists() else []
        self.known: dict[str, Verdict] = {digest: (stage, text) for digest, stage, text in map(json.loads, lines)}
        self.worker: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.worker:
            self.worker.shutdown()

    def of(self, path: Path) -> Verdict:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        if digest not in self.known:
            self.known[digest] = self.ask(path)
            CACHE.mkdir(parents=True, exist_ok=True)
            with self.file.open("a") as file:
                print(json.dumps([digest, *self.known[digest]]), file=file)
        return self.known[digest]

    def ask(self, path: Path) -> Verdict:
        is_fresh = self.worker is None
        self.worker = self.worker or ProcessPoolExecutor(1, multiprocessing.get_context("fork"), confine)
        try:
            return self.worker.submit(judge, self.target, path).result()
        except BrokenProcessPool:
            self.worker.shutdown()
            self.worker = None
        # An earlier model may have damaged the heap.
        return ("died", "crash or time-out") if is_fresh else self.ask(path)
