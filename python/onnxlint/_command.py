"""What the functions share: keywords to flags, and the program's complaints to messages."""

from __future__ import annotations

import operator
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import SupportsIndex, Union

from onnxlint._binary import run
from onnxlint._errors import UsageError
from onnxlint._sources import InMemory, Model, StrPath, prepare

Names = Union[str, Iterable[str]]
Paths = Union[StrPath, Iterable[StrPath]]
Shapes = Mapping[str, Iterable[SupportsIndex]]
Dims = Mapping[str, SupportsIndex]


def flag(name: str, value: StrPath | float | None) -> list[str]:
    if value is None:
        return []
    text = os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
    # Joined, a value may start with a dash; only apart may it be empty.
    return [f"{name}={text}"] if text else [name, ""]


def flags(name: str, values: Paths | None) -> list[str]:
    listed = [values] if isinstance(values, (str, os.PathLike)) else values or []
    return [word for value in listed for word in flag(name, value)]


def switches(states: Mapping[str, bool]) -> list[str]:
    return [name for name, is_set in states.items() if is_set]


def setup_flags(
    config: StrPath | None,
    isolated: bool,
    plugins: Paths | None,
    trust_plugins: bool,
    time_limit: float | None,
    memory_limit: int | None,
) -> list[str]:
    return [
        *flag("--config", config),
        *flags("--plugin", plugins),
        *flag("--time-limit", time_limit),
        *flag("--memory-limit", memory_limit),
        *switches({"--isolated": isolated, "--trust-plugins": trust_plugins}),
    ]


def rule_flags(
    select: Names | None,
    ignore: Names | None,
    fail_on: str | None,
    expect_inputs: Names | None,
    expect_outputs: Names | None,
    targets: Paths | None,
) -> list[str]:
    return [
        *flag("--select", _joined("select", select)),
        *flag("--ignore", _joined("ignore", ignore)),
        *flag("--fail-on", fail_on),
        *flag("--expect-inputs", _joined("expect_inputs", expect_inputs)),
        *flag("--expect-outputs", _joined("expect_outputs", expect_outputs)),
        *flags("--target", targets),
    ]


def baseline_flags(baseline: StrPath | bool | None) -> list[str]:
    if baseline is True:
        raise TypeError("`baseline` takes a path, or False for none")
    return ["--no-baseline"] if baseline is False else flag("--baseline", baseline)


def report_flags(reports: Mapping[str, StrPath] | None, source_roots: Paths | None, fold: bool) -> list[str]:
    return [
        *(f"--report={kind}={os.fsdecode(file)}" for kind, file in (reports or {}).items()),
        *flags("--source-root", source_roots),
        *switches({"--no-fold": not fold}),
    ]


def size_flags(shapes: Shapes | None, dims: Dims | None) -> list[str]:
    for keyword, given, example in (("shapes", shapes, '{"image": (1, 3, 224, 224)}'), ("dims", dims, '{"batch": 8}')):
        if given is not None and not isinstance(given, Mapping):
            raise TypeError(f"`{keyword}` takes a mapping such as {example}, not {type(given).__name__}")
    return [
        *(f"--shape={name}=[{_sizes(name, shape)}]" for name, shape in (shapes or {}).items()),
        *(f"--dim={name}={_size(name, size)}" for name, size in (dims or {}).items()),
    ]


def scratch_folder(cleanup: ExitStack) -> Path:
    return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="onnxlint-")))


def run_on(
    model: Model, command: Sequence[str], name: StrPath | None, data_dir: StrPath | None, *, needs_file: str = ""
) -> subprocess.CompletedProcess[bytes]:
    """`needs_file` is the complaint if the command cannot take a model in memory."""
    with ExitStack() as cleanup:
        source = prepare(model, scratch_folder(cleanup), cleanup)
        if isinstance(source, InMemory):
            if needs_file:
                raise UsageError(needs_file)
            named = flag("--stdin-filename", "<model>" if name is None else name)
            return run([*command, *named, *flag("--data-dir", source.own_data_dir or data_dir), "-"], source.content)
        if name is not None:
            raise UsageError("`name` is for a model in memory; a file is reported under its path")
        return run([*command, *flag("--data-dir", data_dir), "--", *source])


def errors_of(done: subprocess.CompletedProcess[bytes]) -> list[str]:
    prefix = "onnxlint: error: "
    lines = done.stderr.decode(errors="replace").split("\n")
    return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]


def refusal(done: subprocess.CompletedProcess[bytes]) -> UsageError:
    return UsageError("\n".join(errors_of(done)) or done.stderr.decode(errors="replace"))


def _joined(keyword: str, names: Names | None) -> str | None:
    if names is None or isinstance(names, str):
        return names
    listed = list(names)
    for name in listed:
        if not isinstance(name, str):
            raise TypeError(f"`{keyword}` takes names, not {type(name).__name__}")
        if "," in name or name != name.strip():
            raise UsageError(f"`{keyword}` cannot take {name!r}; only a configuration can spell such a name")
    return ",".join(listed)


def _sizes(name: str, shape: Iterable[SupportsIndex]) -> str:
    if isinstance(shape, (str, bytes)) or not isinstance(shape, Iterable):
        raise TypeError(f"the shape of {name!r} must be a sequence of sizes, not {type(shape).__name__}")
    return ",".join(str(_size(name, size)) for size in shape)


def _size(name: str, size: SupportsIndex) -> int:
    try:
        return operator.index(size)
    except TypeError:
        raise TypeError(f"a size of {name!r} must be a whole number, not {type(size).__name__}") from None
