"""Mutates models, and lists where onnxlint disagrees with ONNX Runtime or onnx.checker."""

import argparse
import collections
import hashlib
import os
import pickle
import re
import sys
from pathlib import Path

import onnxruntime

from .cases import conformance_cases, file_case
from .fused import fused_cases
from .optimized import optimized_cases
from .samples import sample_cases
from .trials import DISAGREEMENTS, FOR_TARGET, Score, ask_references, mutants_of, try_cases

BUILD = Path(__file__).resolve().parents[2] / "build"


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.oracle", description=__doc__)
    add = parser.add_argument
    add("--seeds", type=seed_range, default=range(1), metavar="FIRST-LAST", help="each seed mutates each model once")
    add("--operators", type=lambda text: set(text.split(",")), metavar="A,B", help="only models that use one of these")
    add("--max-nodes", type=int, default=sys.maxsize, metavar="N", help="only models of at most so many nodes")
    add("--models", type=Path, nargs="+", metavar="FILE", help="start from these, not from the conformance models")
    add("--samples", action="store_true", help="start from the models in samples.py")
    add("--fused", action="store_true", help="start from models of ONNX Runtime's own operators")
    add("--target", action="store_true", help="lint for the installed ONNX Runtime as the target")
    add("--show", nargs="*", choices=DISAGREEMENTS, default=DISAGREEMENTS, help="the kinds of disagreement to list")
    add("--examples", type=int, default=1, metavar="N", help="how many of each group to describe")
    add("--save", type=Path, metavar="FOLDER", help="where to save the models that are listed")
    add("--binary", default=os.environ.get("ONNXLINT", BUILD / "bin" / "onnxlint"))
    return parser.parse_args()


class VerdictCache:
    """The references take most of the time, and their verdicts outlast a change to onnxlint."""

    def __init__(self):
        sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("reference.py", "feeds.py"))
        self.path = BUILD / f"oracle-{onnxruntime.__version__}-{hashlib.sha256(sources).hexdigest()[:8]}.pickle"
        self.known = pickle.loads(self.path.read_bytes()) if self.path.exists() else {}

    def verdicts(self, cases):
        keys = [hashlib.sha256(case.name.encode() + case.model.SerializeToString()).digest() for case in cases]
        new = {key: case for key, case in zip(keys, cases, strict=True) if key not in self.known}
        self.known.update(zip(new, ask_references(new.values()), strict=True))
        return [self.known[key] for key in keys]

    def save(self):
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_bytes(pickle.dumps(self.known))


def cause_of(kind, trial):
    """A message without its names and numbers."""
    if kind.endswith("misses"):
        message = (trial.checker if kind == "checker-misses" else trial.runtime).message
    else:
        message = trial.errors[0]["message"]
    return re.sub(r"`.*?`|'.*?'|\(.*?\)|\{.*?\}|\[.*?\]|[-\d,]+", "", message)[-100:]


def list_disagreements(kind, trials, arguments):
    groups = collections.defaultdict(list)
    for trial in trials:
        groups[cause_of(kind, trial)].append(trial)
        if arguments.save:
            (arguments.save / kind).mkdir(parents=True, exist_ok=True)
            (arguments.save / kind / f"{trial.case.name}.onnx").write_bytes(trial.case.model.SerializeToString())
    print(f"== {kind}")
    for group in sorted(groups.values(), key=len, reverse=True):
        for trial in group[: arguments.examples]:
            print(f"[{len(group)} alike] {trial.describe()}")


def starting_cases(arguments):
    if arguments.models:
        return map(file_case, arguments.models)
    if arguments.fused:
        return fused_cases() + optimized_cases()
    return sample_cases() if arguments.samples else conformance_cases()


def main():
    arguments = parse_arguments()
    cases = [
        case
        for case in starting_cases(arguments)
        if len(case.model.graph.node) <= arguments.max_nodes
        and (not arguments.operators or arguments.operators & case.operators)
    ]
    cache = VerdictCache()
    cases = [case for case, (runtime, _) in zip(cases, cache.verdicts(cases), strict=True) if runtime.ok]
    if not cases:
        sys.exit("ONNX Runtime runs none of the selected models")
    score = Score()
    seeds_at_once = max(1, 2000 // len(cases))
    for at in range(0, len(arguments.seeds), seeds_at_once):
        mutants = [each for seed in arguments.seeds[at : at + seeds_at_once] for each in mutants_of(cases, seed)]
        score.add(try_cases(arguments.binary, mutants, cache.verdicts(mutants), FOR_TARGET if arguments.target else ()))
    cache.save()
    for kind in arguments.show:
        list_disagreements(kind, score.disagreements[kind], arguments)
    print(score)


if __name__ == "__main__":
    main()
