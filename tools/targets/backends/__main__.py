"""Writes the tables of operators that come from source code, and records what real targets do with probes.txt."""

import argparse
from pathlib import Path

from targets.backends import ncnn_operators, probes, tensorrt_operators


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m targets.backends", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    targets = commands.add_parser("generate", help="write a target's operators").add_subparsers(
        dest="target", required=True
    )
    legacy = targets.add_parser("ncnn-legacy", help="from a checkout of ncnn, in a folder named for its release")
    legacy.add_argument("checkout", type=Path)
    tensorrt = targets.add_parser(
        "tensorrt", help="from checkouts of onnx-tensorrt, in folders named for their releases"
    )
    tensorrt.add_argument("checkouts", type=Path, nargs="+")
    recording = commands.add_parser("record", help="run probes.txt on real targets, and write down their verdicts")
    recording.add_argument("targets", nargs="+", choices=probes.TARGETS)
    args = parser.parse_args()

    if args.command == "record":
        probes.record(args.targets)
    elif args.target == "ncnn-legacy":
        ncnn_operators.generate_legacy(args.checkout)
    else:
        tensorrt_operators.generate(args.checkouts)


if __name__ == "__main__":
    main()
