"""The published wheels, each installed into a cache folder and run in a process of its own."""

import contextlib
import hashlib
import os
import pickle
import select
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple, Self

# The last patch of each minor release. To add a release, add it here and run the generator.
VERSIONS = [
    *("1.16.3", "1.17.3", "1.18.1", "1.19.2", "1.20.1", "1.21.1", "1.22.1", "1.23.2", "1.24.4"),
    *("1.25.1", "1.26.0", "1.27.0", "1.28.0", "1.29.0", "1.30.0", "1.31.1", "1.32.0"),
]
NUMPY = "1.26.4"  # The oldest releases cannot use NumPy 2.
ROOT = Path(__file__).resolve().parents[3]
DEFAULT_CACHE = ROOT / ".env" / "onnxruntime-releases"
PATIENCE_SECONDS = 120


class Outcome(NamedTuple):
    stage: str  # `ok`, or what failed: `load`, `run`, or `crash`.
    said: str

    @property
    def loads(self) -> bool:
        return self.stage in ("ok", "run")


def minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def install(cache: Path, name: str, *requirements: str) -> Path:
    folder = cache / name
    if not folder.exists():
        partial = cache / f"{name}.partial"
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--upgrade"]
        subprocess.run([*pip, "--target", str(partial), *requirements], check=True)
        partial.rename(folder)
    return folder


def english_locale(cache: Path) -> Path:
    """`StringNormalizer` wants `en_US.UTF-8`, which a machine may lack. Any UTF-8 locale serves under that name."""
    link = cache / "locales" / "en_US.UTF-8"
    if not link.is_symlink():
        link.parent.mkdir(exist_ok=True)
        link.symlink_to("/usr/lib/locale/C.utf8")
    return link.parent


class Release:
    """Use it in a `with`, which stores its answers for the next run."""

    def __init__(self, cache: Path, version: str, package: str = "onnxruntime", libraries: str = "") -> None:
        self.name = minor(version)
        folders = [
            install(cache, f"{package}-{version}", f"{package}=={version}"),
            install(cache, f"numpy-{NUMPY}", f"numpy=={NUMPY}"),
        ]
        self._environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders)), "OMP_NUM_THREADS": "1"}
        self._environment["LOCPATH"] = str(english_locale(cache))
        if libraries:
            self._environment["LD_LIBRARY_PATH"] = libraries
        self._store = cache / f"{package}-{version}.answers"
        self._answers: dict[bytes, Any] = pickle.loads(self._store.read_bytes()) if self._store.exists() else {}
        self._worker: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._store.write_bytes(pickle.dumps(self._answers))

    def registry(self) -> dict[str, list[Any]]:
        answer = self._ask(())
        if not isinstance(answer, dict):
            raise RuntimeError(f"ONNX Runtime {self.name} does not start")
        return answer

    def attempt(self, model: bytes | Path, *, optimize: bool = False, run: bool = True) -> Outcome:
        source = str(model.resolve()) if isinstance(model, Path) else model
        version = str(model.stat().st_mtime_ns) if isinstance(model, Path) else ""
        return Outcome(*self._ask((source, optimize, run), version) or ("crash", ""))

    def contrast(self, model: bytes, twin: bytes) -> Outcome:
        """Its stage may also be `differs`, or `void` if the twin does not run without optimizations."""
        return Outcome(*self._ask((model, twin)) or ("crash", ""))

    def _ask(self, question: tuple[Any, ...], version: str = "") -> Any:
        encoded = pickle.dumps(question)
        key = hashlib.sha1(encoded + version.encode()).digest()
        if key not in self._answers:
            answer = self._exchange(encoded)
            if answer is None and not question:
                return None
            self._answers[key] = answer
        return self._answers[key]

    def _exchange(self, question: bytes) -> Any:
        """None if the worker dies or hangs."""
        if not self._worker:
            self._worker = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=self._environment,
            )
        questions, answers = self._worker.stdin, self._worker.stdout
        assert questions
        assert answers
        with contextlib.suppress(EOFError, BrokenPipeError):
            questions.write(question)
            questions.flush()
            if select.select([answers], [], [], PATIENCE_SECONDS)[0]:
                return pickle.load(answers)
        self._stop()
        return None

    def _stop(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.communicate()
            self._worker = None
