"""`diff`: what changed between two models."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from onnxlint._binary import run
from onnxlint._command import (
    Dims,
    Names,
    Paths,
    Shapes,
    baseline_flags,
    errors_of,
    flag,
    refusal,
    report_flags,
    rule_flags,
    scratch_folder,
    setup_flags,
    size_flags,
    switches,
)
from onnxlint._diff_report import DiffReport, read_model_diff
from onnxlint._errors import UsageError
from onnxlint._sources import MODEL_FILE, InMemory, Model, StrPath, prepare


def diff(
    old: Model | None = None,
    new: Model | None = None,
    *,
    base: str | None = None,
    merge_base: bool = True,
    check: bool = False,
    baseline: StrPath | Literal[False] | None = None,
    shapes: Shapes | None = None,
    dims: Dims | None = None,
    select: Names | None = None,
    ignore: Names | None = None,
    fail_on: Literal["error", "warning", "note", "never"] | None = None,
    expect_inputs: Names | None = None,
    expect_outputs: Names | None = None,
    targets: Paths | None = None,
    skip_weights: bool = False,
    plugins: Paths | None = None,
    trust_plugins: bool = False,
    config: StrPath | None = None,
    isolated: bool = False,
    reports: Mapping[str, StrPath] | None = None,
    source_roots: Paths | None = None,
    fold: bool = True,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
) -> DiffReport:
    """Compare two models, as `onnxlint diff` does. The arguments that are not listed here are those of `check`.

    Args:
        old: The model that callers were written for: a file, or a model in memory as `check` takes it. With `base`,
            the files and folders to look in instead; by default, the working directory.
        new: The model that replaces it.
        base: Compare the working tree with this Git revision.
        merge_base: Use the commit at which HEAD left `base`; `False` for `base` itself.
        check: Fail on new findings too.

    Raises:
        UsageError: An option, a size or the configuration is bad, or nothing could be compared.
        TypeError: A model is of no kind that `check` takes.
    """
    options = [
        *flag("--base", base),
        *flag("--jobs", jobs),
        *switches({"--no-merge-base": not merge_base, "--check": check, "--skip-weights": skip_weights}),
        *baseline_flags(baseline),
        *size_flags(shapes, dims),
        *rule_flags(select, ignore, fail_on, expect_inputs, expect_outputs, targets),
        *report_flags(reports, source_roots, fold),
        *setup_flags(config, isolated, plugins, trust_plugins, time_limit, memory_limit),
    ]
    with ExitStack() as cleanup:
        scratch = scratch_folder(cleanup)
        if base is None:
            paths = [_file_of(old, scratch / "old", cleanup), _file_of(new, scratch / "new", cleanup)]
        else:
            source = [] if old is None else prepare(old, scratch, cleanup)
            if isinstance(source, InMemory) or new is not None:
                raise UsageError("with `base`, give one file or folder, or a list of them, and no model in memory")
            paths = source
        json_file, text_file = scratch / "report.json", scratch / "report.txt"
        command = ["diff", "--format=json", f"--output={json_file}", f"--report=text={text_file}"]
        done = run([*command, *options, "--", *paths])
        done.stderr = _without_scratch(done.stderr, scratch)
        errors = errors_of(done)
        document = json.loads(_without_scratch(json_file.read_bytes(), scratch)) if json_file.exists() else {}
        failures = tuple(document.get("failures", ()))
        # An error that is not among the failures is a report that could not be written.
        if not document or (failures and not document["models"]) or len(errors) > len(failures):
            raise refusal(done)
        text = _without_scratch(text_file.read_bytes(), scratch).decode(errors="replace")
    text = "".join(f"error: {error}\n" for error in errors) + text
    models = tuple(map(read_model_diff, document["models"]))
    return DiffReport(models, failures, tuple(document.get("notes", ())), done.returncode, text, document)


def _file_of(model: Model | None, folder: Path, cleanup: ExitStack) -> str:
    """Standard input could carry only one of the two, and not its external data."""
    folder.mkdir()
    if model is None:
        raise UsageError(f"there is no {folder.name} model; give an old and a new one, or a Git revision as `base`")
    source = prepare(model, folder, cleanup)
    if not isinstance(source, InMemory):
        if len(source) > 1:
            raise UsageError(f"`{folder.name}` takes one model, not {len(source)}")
        return source[0]
    file = folder / MODEL_FILE
    if isinstance(source.content, bytes):  # Otherwise it has been saved there.
        file.write_bytes(source.content)
    return str(file)


def _without_scratch(output: bytes, scratch: Path) -> bytes:
    """Calls the models in memory `<old>` and `<new>`."""
    for side in ("old", "new"):
        output = output.replace(bytes(scratch / side / MODEL_FILE), f"<{side}>".encode())
    return output
