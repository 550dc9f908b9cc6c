"""Splices gates into every model of a folder that can take one, and counts how many `trigger-gate` finds."""

import argparse
import importlib
import sys
from collections import Counter
from pathlib import Path

from .splicing import find_host
from .trials import CLEAN, FOUND, LISTED, constructed_gates, published_gates, try_host


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.backdoors", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--onnxlint", default=Path(__file__).resolve().parents[2] / "build" / "bin" / "onnxlint")
    parser.add_argument("--published", action="store_true", help="splice the published forms")
    parser.add_argument("--slim", action="store_true", help="pass each model through onnxslim, which must be installed")
    arguments = parser.parse_args()
    gates = published_gates if arguments.published else constructed_gates
    optimize = importlib.import_module("onnxslim").slim if arguments.slim else lambda model: model

    paths = sorted(arguments.folder.rglob("*.onnx"))
    tried, reported, listed = Counter(), Counter(), Counter()
    mistakes = 0
    for path in paths:
        host = find_host(path)
        for name, outcome in try_host(arguments.onnxlint, host, gates, optimize).items() if host else ():
            fires = outcome == FOUND
            listed[name] += outcome == LISTED
            tried[name] += 1
            reported[name] += fires
            if fires == (name == CLEAN):
                mistakes += 1
                print(f"{path}: {'false alarm' if fires else f'{name} is {outcome}'}", flush=True)
    if not tried:
        parser.error(f"none of the {len(paths)} models in {arguments.folder} can take a gate")
    print(f"{tried.pop(CLEAN)} of {len(paths)} models can take a gate; {reported.pop(CLEAN)} are reported without one")
    for name, count in sorted(tried.items()):
        print(f"{name:<38} {reported[name]} of {count} found, {listed[name]} more listed")
    print(f"{'all':<38} {reported.total()} of {tried.total()} found, {listed.total()} more listed")
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
