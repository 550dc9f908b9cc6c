"""Generates the profiles of the runtimes in runtimes.py, and compares them with those runtimes."""

import argparse
from pathlib import Path

from targets.backends import ncnn_operators, openvino_operators
from targets.measured import compare, profiles, samples
from targets.measured.runtimes import RUNTIMES

OPERATOR_TABLES = {"openvino": openvino_operators.generate, "ncnn": ncnn_operators.generate_pnnx}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m targets.measured", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    names = [name for name, runtime in RUNTIMES.items() if runtime.title]
    commands.add_parser("generate", help="probe runtimes, and write their profiles").add_argument(
        "names", nargs="+", choices=names
    )
    comparison = commands.add_parser("compare", help="hold onnxlint against a runtime", description=compare.__doc__)
    comparison.add_argument("targets", nargs="+", metavar="NAME[:RELEASE]", help="a name alone means all its releases")
    models = comparison.add_mutually_exclusive_group(required=True)
    models.add_argument("--draw", type=int, metavar="N", help="take the Nth draw of the probes that are set aside")
    models.add_argument("--corpus", type=Path, metavar="FOLDER", help="take the valid models of this folder")
    comparison.add_argument("--most-mib", type=float, default=1024, help="leave larger models of the corpus out")
    comparison.add_argument("--batch-1", action="store_true", help="give the corpus's free first axes the size 1")
    comparison.add_argument("-v", "--verbose", action="store_true", help="list each disagreement")
    args = parser.parse_args()

    if args.command == "generate":
        for name in args.names:
            if name in OPERATOR_TABLES:
                OPERATOR_TABLES[name]()
            profiles.generate(name)
        return
    for target in args.targets:
        if target.partition(":")[0] not in [*names, *compare.SIBLINGS]:
            parser.error(f"{target} cannot be measured; these can: {', '.join([*names, *compare.SIBLINGS])}")
    if args.corpus:
        paths = list(compare.valid_copies(args.corpus, args.most_mib * 2**20, fixes_sizes=args.batch_1))
    else:
        paths = samples.set_aside(args.draw)
    compare.compare(args.targets, str(args.corpus or f"Draw {args.draw}"), paths, verbose=args.verbose)


if __name__ == "__main__":
    main()
