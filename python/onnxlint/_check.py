"""`check`: keywords to flags, and the program's answer to a report."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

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
    run_on,
    scratch_folder,
    setup_flags,
    size_flags,
    switches,
)
from onnxlint._findings import read_file_report
from onnxlint._report import Report
from onnxlint._sources import Model, StrPath


def check(
    model: Model,
    *,
    select: Names | None = None,
    ignore: Names | None = None,
    fail_on: Literal["error", "warning", "note", "never"] | None = None,
    expect_inputs: Names | None = None,
    expect_outputs: Names | None = None,
    targets: Paths | None = None,
    shapes: Shapes | None = None,
    dims: Dims | None = None,
    measured: StrPath | None = None,
    skip_weights: bool = False,
    plugins: Paths | None = None,
    trust_plugins: bool = False,
    baseline: StrPath | Literal[False] | None = None,
    changed_since: str | None = None,
    force_exclude: bool = False,
    fix: bool = False,
    fix_output: StrPath | None = None,
    diff: bool = False,
    unsafe_fixes: bool = False,
    config: StrPath | None = None,
    isolated: bool = False,
    name: StrPath | None = None,
    data_dir: StrPath | None = None,
    reports: Mapping[str, StrPath] | None = None,
    source_roots: Paths | None = None,
    fold: bool = True,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
    timings: bool = False,
) -> Report:
    """Lint models, as `onnxlint check` does. An option that is `None` is left to the configuration.

    Args:
        model: A file or folder, several of them, the bytes of a model, an `onnx.ModelProto`, or the `ONNXProgram`
            that `torch.onnx.export` returns.
        select: Run only these rules: ids, categories, `default` or `all`.
        ignore: Turn these rules off.
        fail_on: The least severity that fails the report; `warning` unless configured.
        expect_inputs: The names of the inputs that each model must have.
        expect_outputs: The names of the outputs that each model must have.
        targets: Runtimes or profiles that each model must run on, as in `"onnxruntime:1.20"`.
        shapes: The shapes at which inputs must work, as in `{"image": (1, 3, 224, 224)}`.
        dims: The sizes of named dimensions, wherever they occur, as in `{"batch": 8}`.
        measured: The file that `measure` wrote for this model.
        skip_weights: Leave out the checks that read every weight.
        plugins: Plugins to load, by path or by installed name.
        trust_plugins: Load the plugins that a discovered configuration names.
        baseline: Report only the findings that are not recorded in this file; `False` for none at all.
        changed_since: Lint only the models that changed since this Git revision.
        force_exclude: Skip even a named file if a search would skip it.
        fix: Mend each file in place, and report on the result.
        fix_output: Write the mended model to this file instead. A model in memory is fixed only so.
        diff: Write no model, and put what would be mended into `Report.diff`.
        unsafe_fixes: Also apply the fixes that change the interface or the results.
        config: Read this configuration, not the nearest one from the working directory upward.
        isolated: Read no configuration.
        name: The path of a model in memory, for the report and the configuration's patterns.
        data_dir: Where external data lies. Without it, that of a model in memory is not checked.
        reports: Further reports to write, as in `{"sarif": "onnxlint.sarif"}`.
        source_roots: Where the exporting code lies.
        fold: Shorten a long series of findings in the text. `Report.findings` always has them all.
        time_limit: Seconds for each file; 0 for none.
        memory_limit: MiB for each file; 0 for none.
        jobs: How many files to lint at once.
        timings: Put the time by phase and by rule into `Report.timings`.

    Raises:
        UsageError: An option or the configuration is bad, a path does not exist, or there is nothing to lint.
        TypeError: `model` is none of the above.
    """
    options = [
        *flag("--jobs", jobs),
        *flag("--changed-since", changed_since),
        *flag("--fix-output", fix_output),
        *switches({"--skip-weights": skip_weights, "--force-exclude": force_exclude, "--timings": timings}),
        *switches({"--fix": fix, "--diff": diff, "--unsafe-fixes": unsafe_fixes}),
        *baseline_flags(baseline),
        *size_flags(shapes, dims),
        *rule_flags(select, ignore, fail_on, expect_inputs, expect_outputs, targets),
        *report_flags(reports, source_roots, fold),
        *setup_flags(config, isolated, plugins, trust_plugins, time_limit, memory_limit),
        *flag("--measured", measured),
    ]
    is_in_place = fix and fix_output is None and not diff
    needs_file = "a model in memory is not fixed in place; name a file with `fix_output`" if is_in_place else ""
    with ExitStack() as cleanup:
        scratch = scratch_folder(cleanup)
        json_file, text_file = scratch / "report.json", scratch / "report.txt"
        command = ["check", "--format=json", f"--output={json_file}", f"--report=text={text_file}", *options]
        done = run_on(model, command, name, data_dir, needs_file=needs_file)
        return _read_report(done, json_file, text_file, has_diff=diff)


def _read_report(
    done: subprocess.CompletedProcess[bytes], json_file: Path, text_file: Path, *, has_diff: bool
) -> Report:
    stderr = done.stderr.decode(errors="replace")
    errors = errors_of(done)
    document = json.loads(json_file.read_bytes()) if json_file.exists() else {}
    failures = tuple(document.get("failures", ()))
    # An error that is not among the failures is a report that could not be written.
    if not document or (failures and not document["files"]) or len(errors) > len(failures):
        raise refusal(done)
    files = tuple(read_file_report(entry) for entry in document["files"])
    # The text report leaves the failures to standard error.
    text = "".join(f"error: {error}\n" for error in errors) + text_file.read_bytes().decode(errors="replace")
    diff = done.stdout.decode(errors="replace") if has_diff else ""
    # Plugins may have written to standard error before the tables.
    _, heading, tables = stderr.rpartition("Timings, in milliseconds\n")
    timings = heading + tables if heading else ""
    rules_off = tuple(document.get("rules_off", ()))
    return Report(files, failures, done.returncode, text, diff, timings, document.get("config"), rules_off, document)
