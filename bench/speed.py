"""Times whole processes of onnxlint and its peers in turn, and prints a Markdown table.

The other benchmarks are `./dev bench growth`, `faults`, `plugin-cost` and `server`.
"""

import argparse
import os
import platform
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench_models import positive
from contenders import PEERS, BenchError, Contender, add_program_option, onnxlint
from measure import Outcome, peak_memory, time_process
from workloads import DEFAULT_MODELS, RECIPES, Workload, find_corpus, generate


@dataclass
class Entry:
    """One contender's figures on one workload."""

    contender: Contender
    label: str
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    dropout: str | None = None
    """Why it has no time."""


def fault_in(outcome: Outcome, contender: Contender, workload: Workload) -> str | None:
    if not contender.finished(outcome):
        return f"failed with exit code {outcome.status}"
    return "refused a valid model" if workload.is_valid and outcome.status != 0 else None


def measure(entries: list[Entry], workload: Workload, runs: int, patience: int) -> None:
    # The memory runs come first, and so warm the page cache for all.
    for entry in entries:
        print(f"measuring: {workload.title}, {entry.label}", file=sys.stderr)
        entry.peak_bytes, outcome = peak_memory(entry.contender.on(workload.paths), patience)
        entry.dropout = fault_in(outcome, entry.contender, workload) if outcome else f"over {patience} s"
        if entry.dropout and entry.contender not in PEERS:
            details = f"\n{outcome.stderr}{outcome.stdout[:2000]}" if outcome else ""
            raise BenchError(f"{workload.title}: {entry.label}: {entry.dropout}{details}")
    # Taking turns spreads a change in the machine's load over all.
    for entry in entries * runs:
        if entry.dropout or sum(entry.seconds) > patience:
            continue
        seconds, outcome = time_process(entry.contender.on(workload.paths))
        if fault := fault_in(outcome, entry.contender, workload):
            raise BenchError(f"{workload.title}: {entry.label} {fault}, though not the first time\n{outcome.stderr}")
        entry.seconds.append(seconds)


def compare(program: Path, workload: Workload, runs: int, patience: int) -> Iterator[list[str]]:
    """The workload's rows of the table."""
    ours = [Entry(onnxlint(program, "--fail-on=error"), "onnxlint")]
    ours += [Entry(onnxlint(program, "--fail-on=error", flag), f"onnxlint `{flag}`") for flag in workload.variants]
    peers = [Entry(peer, peer.name) for peer in workload.peers]
    measure([*ours, *peers], workload, runs, patience)
    for entry in [*ours, *peers]:
        time, ratios = entry.dropout, []
        if time is None:
            time = format_time(statistics.median(entry.seconds))
            ratios = [statistics.median(entry.seconds) / statistics.median(own.seconds) for own in ours]
        yield [
            workload.title if entry is ours[0] else "",
            entry.label,
            time,
            "; ".join(f"{ratio:,.{int(ratio < 10)}f}" for ratio in ratios if entry in peers),
            "" if entry.dropout else f"{entry.peak_bytes / 2**20:,.0f} MiB",
        ]


def format_time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def describe_processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    return f"{len(os.sched_getaffinity(0))} cores of {name}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--models",
        nargs="*",
        choices=RECIPES,
        default=DEFAULT_MODELS,
        metavar="NAME",
        help=f"the generated models to measure, of {', '.join(RECIPES)} (default: {' '.join(DEFAULT_MODELS)})",
    )
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="also measure one run over the .onnx files in DIR")
    parser.add_argument("--runs", type=positive, default=5, help="timed runs of each program (default: 5)")
    parser.add_argument(
        "--patience",
        type=positive,
        default=60,
        metavar="SECONDS",
        help="stop a program that takes longer, and repeat none beyond this in all (default: 60)",
    )
    add_program_option(parser)
    args = parser.parse_args()
    if sys.platform != "linux":
        parser.error("measuring memory needs Linux")
    if not args.models and not args.corpus:
        parser.error("nothing to measure: name a model, or give --corpus")
    return args


def main() -> None:
    args = parse_arguments()
    try:
        corpus = [find_corpus(args.corpus)] if args.corpus else []
        workloads = [*map(generate, args.models), *corpus]
        rows = [row for workload in workloads for row in compare(args.onnxlint, workload, args.runs, args.patience)]
    except (BenchError, OSError) as error:
        sys.exit(f"bench: error: {error}")
    print("| Input | Program | Time | Times onnxlint's | Peak memory |\n|---|---|--:|--:|--:|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    print(f"\nMedians of up to {args.runs} whole-process runs with a warm page cache, on {describe_processor()}.")
    print(f"The peers are {', '.join(peer.describe() for peer in PEERS)}.")


if __name__ == "__main__":
    main()
