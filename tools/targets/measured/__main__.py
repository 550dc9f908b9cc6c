"""Generates the profiles of the runtimes in runtimes.py, and compares them with those runtimes."""

import argparse
from pathlib import Path

from targets.measured import compare, profiles, samples
from targets.measured.runtimes import RUNTIMES
from targets.ort.releases import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m targets.measured", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    names = [name for name, runtime in RUNTIMES.items() if runtime.title]
    commands.add_parser("generate", help="probe runtimes, and write their profiles").add_argument(
        "names", nargs="+", choices=names
    )
    comparison = commands.add_parser("compare", help="hold onnxlint against a runtime", description=compare.__doc__)
    comparison.add_argument("names", nargs="+", choices=[*names, *compare.SIBLINGS])
    comparison.add_argument("--corpus", type=Path, help="a folder of models to take in place of the probes")
    comparison.add_argument("--most-mib", type=float, default=1024, help="leave larger models of the corpus out")
    comparison.add_argument("--batch-1", action="store_true", help="give the corpus's free first axes the size 1")
    comparison.add_argument("--onnxlint", type=Path, default=ROOT / "build" / "bin" / "onnxlint")
    comparison.add_argument("-v", "--verbose", action="store_true", help="list each disagreement")
    args = parser.parse_args()

    if args.command == "generate":
        for name in args.names:
            profiles.generate(name)
        return
    if args.corpus:
        paths = list(compare.valid_copies(args.corpus, args.most_mib * 2**20, fixes_sizes=args.batch_1))
    else:
        paths = sorted((samples.folder().resolve() / "aside").glob("*.onnx"))
    compare.compare(
        args.names, args.onnxlint, str(args.corpus or "The probes that were set aside"), paths, verbose=args.verbose
    )


if __name__ == "__main__":
    main()
