"""`measure`: runs a model on the user's data, and records what each of its values held."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from onnxlint._errors import OnnxlintError, UsageError
from onnxlint._sources import ModelProto, StrPath

_FORMAT, _VERSION = "onnxlint-ranges", 1
_BAR_WIDTH = 30

Feed = Mapping[str, Any]


def measure(
    model: StrPath | bytes | ModelProto,
    feeds: Feed | Iterable[Feed],
    output: StrPath | None = None,
    *,
    providers: Sequence[Any] = ("CPUExecutionProvider",),
    progress: bool | None = None,
) -> Path:
    """Run a model with ONNX Runtime, and write the ranges of its values to a file for `--measured`.

    Unlike all else in onnxlint, this executes the model, in your process: use it only on models that you trust. It
    needs `pip install "onnxlint[measure]"`. One run holds all the model's values at once, so use small batches; the
    number of runs costs no memory.

    Args:
        model: A file, the bytes of a model, or an `onnx.ModelProto`, which is left as it is.
        feeds: The inputs of one run by name, as `InferenceSession.run` takes them, or any iterable of such.
        output: Where to write. For `model.onnx` it is `model.ranges.json` by default.
        providers: ONNX Runtime's execution providers.
        progress: Whether to draw a bar on standard error. By default, only if that is a terminal.

    Returns:
        The file that was written.

    Raises:
        UsageError: The model cannot be loaded, there is no feed, or a run fails. Nothing is written then.
        OnnxlintError: The extra is not installed.
    """
    try:
        import onnx  # noqa: F401
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise OnnxlintError(f'measuring needs `{error.name}`: pip install "onnxlint[measure]"') from error
    from onnxlint._recording import Recording

    path = Path(os.fsdecode(model)) if isinstance(model, (str, os.PathLike)) else None
    destination = _destination(path, output)
    runs = [feeds] if isinstance(feeds, Mapping) else feeds
    recording = Recording(path or model, providers)
    with _Bar(len(runs) if isinstance(runs, Sized) else None, progress).shown() as bar:
        for feed in runs:
            if not isinstance(feed, Mapping):
                raise TypeError(f"each feed must map input names to arrays, not be a {type(feed).__name__}")
            recording.run(feed)
            bar.draw(recording.runs)
    if recording.runs == 0:
        raise UsageError("there is nothing to measure on: `feeds` is empty")
    _write(destination, {"format": _FORMAT, "version": _VERSION, **recording.summary()})
    return destination


def _destination(model: Path | None, output: StrPath | None) -> Path:
    """Checked first, so that a slip does not cost the runs."""
    if output is not None:
        destination = Path(output)
    elif model is not None:
        destination = model.with_suffix(".ranges.json")
    else:
        raise UsageError("a model in memory has no name to go by; say where to write with `output`")
    if not destination.parent.is_dir() or destination.is_dir():
        raise UsageError(f"cannot write {str(destination)!r}: name a file in a folder that exists")
    if destination.is_file() and destination.stat().st_size > 0:
        with destination.open("rb") as file:
            if _FORMAT.encode() not in file.read(256):
                raise UsageError(f"{str(destination)!r} exists and holds no measured ranges; name another `output`")
    return destination


def _write(destination: Path, document: Mapping[str, Any]) -> None:
    """A value a line, so that two measurements can be compared. The file is replaced whole or not at all."""

    def spell(member: object) -> str:
        if not isinstance(member, dict) or not member:
            return json.dumps(member)
        lines = (f"    {json.dumps(name)}: {json.dumps(entry, allow_nan=False)}" for name, entry in member.items())
        return "{\n" + ",\n".join(lines) + "\n  }"

    members = ",\n".join(f"  {json.dumps(key)}: {spell(member)}" for key, member in document.items())
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".onnxlint-") as folder:
        draft = Path(folder, "ranges.json")
        draft.write_text(f"{{\n{members}\n}}\n", encoding="ascii")
        draft.replace(destination)


class _Bar:
    def __init__(self, total: int | None, is_wanted: bool | None) -> None:
        self._total = total
        self._is_wanted = sys.stderr is not None and (sys.stderr.isatty() if is_wanted is None else is_wanted)

    @contextmanager
    def shown(self) -> Iterator[_Bar]:
        self.draw(0)
        try:
            yield self
        finally:
            self._print("\n")

    def draw(self, done: int) -> None:
        if self._total:
            filled = "#" * (_BAR_WIDTH * min(done, self._total) // self._total)
            self._print(f"\rmeasuring [{filled:<{_BAR_WIDTH}}] {done}/{self._total}")
        else:
            self._print(f"\rmeasuring: {done} done")

    def _print(self, text: str) -> None:
        if self._is_wanted:
            print(text, end="", file=sys.stderr, flush=True)
