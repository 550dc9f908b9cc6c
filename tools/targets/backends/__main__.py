"""Regenerates the profiles of OpenVINO, TensorRT and ncnn, and compares them with the real packages."""

import argparse
from pathlib import Path

from targets.backends import compare, ncnn_operators, openvino_operators, probes, tensorrt_operators
from targets.ort.releases import ROOT


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m targets.backends", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    targets = commands.add_parser("generate", help="write a target's operators").add_subparsers(
        dest="target", required=True
    )
    targets.add_parser("openvino", help="from each release, which it installs")
    targets.add_parser("ncnn", help="from the installed pnnx and ncnn")
    legacy = targets.add_parser("ncnn-legacy", help="from a checkout of ncnn, in a folder named for its release")
    legacy.add_argument("checkout", type=Path)
    tensorrt = targets.add_parser(
        "tensorrt", help="from checkouts of onnx-tensorrt, in folders named for their releases"
    )
    tensorrt.add_argument("checkouts", type=Path, nargs="+")
    recording = commands.add_parser("record", help="run probes.txt on real targets, and write down their verdicts")
    recording.add_argument("targets", nargs="+", choices=probes.TARGETS)
    comparison = commands.add_parser("compare", help="hold onnxlint against a real target", description=compare.__doc__)
    comparison.add_argument("target", choices=probes.TARGETS)
    comparison.add_argument("--corpus", type=Path, help="a folder of further models")
    comparison.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth conformance model")
    comparison.add_argument("--onnxlint", type=Path, default=ROOT / "build" / "bin" / "onnxlint")
    comparison.add_argument("-v", "--verbose", action="store_true", help="list each disagreement")
    args = parser.parse_args()

    if args.command == "compare":
        holds = compare.holds(args.onnxlint, args.target, args.corpus, every=args.every, verbose=args.verbose)
        return 0 if holds else 1
    if args.command == "record":
        probes.record(args.targets)
    elif args.target == "openvino":
        openvino_operators.generate()
    elif args.target == "ncnn":
        ncnn_operators.generate_pnnx()
    elif args.target == "ncnn-legacy":
        ncnn_operators.generate_legacy(args.checkout)
    else:
        tensorrt_operators.generate(args.checkouts)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
