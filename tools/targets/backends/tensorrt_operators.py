"""TensorRT's operators and opsets, from checkouts of its ONNX parser (github.com/onnx/onnx-tensorrt)."""

import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

import onnx
from targets.backends.profile_file import write_operators
from targets.ort.ranges import releases_text

# What a release adds to the one before, for the releases that were not read from a checkout. Up to 10.15 this is from
# the parser's changelog, and agrees with the operator table and the node checkers of 10.15. 11.x is from release
# notes, and 10.16 is taken to equal 10.15.
ADDED = {
    "10.11": [],
    "10.12": [],
    "10.13": [],
    "10.14": ["Attention"],
    "10.15": ["RMSNormalization", "RotaryEmbedding", "TensorScatter"],
    "10.16": [],
    "11.0": ["Swish"],
    "11.1": [],
    "11.2": ["DFT"],
    "11.3": [],
    "11.4": [],
}
NEWEST_OPSET = {"10.15": 24}
OLDEST_OPSET = 7  # The table says 9, but the parser warns only below 7.
# The parser's source, table and checkers all predate these, so they leave a later release free to have them.
LAST_OPSET_READ = 24


@dataclass(frozen=True)
class Parser:
    operators: frozenset[str]
    newest_opset: int


def read_parser(folder: Path) -> Parser:
    """The importers decide, as the table lags behind them."""
    source = "".join(path.read_text() for path in folder.glob("*mporters.cpp"))
    operators = frozenset(re.findall(r"^DEFINE_BUILTIN_OP_IMPORTER\((\w+)\)", source, re.MULTILINE))
    opset = re.search(r"supports operators .*to opset (\d+)", (folder / "docs/operators.md").read_text(), re.IGNORECASE)
    if not operators or not opset:
        raise ValueError(f"{folder} does not look like onnx-tensorrt: found no importers, or no range of opsets")
    return Parser(operators, int(opset[1]))


def order(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")))


def ranges(chosen: list[str], releases: list[str]) -> str:
    return releases_text(map(releases.index, chosen), releases)


def generate(checkouts: list[Path]) -> None:
    """Each folder is named for its release, such as `10.3`."""
    read = sorted((folder.name for folder in checkouts), key=order)
    parsers = {folder.name: read_parser(folder) for folder in checkouts}
    releases = sorted({*parsers, *ADDED}, key=order)
    for before, release in itertools.pairwise(releases):
        if release not in parsers:
            base = parsers[before]
            newest_opset = NEWEST_OPSET.get(release, base.newest_opset)
            parsers[release] = replace(base, operators=base.operators.union(ADDED[release]), newest_opset=newest_opset)

    operators: dict[str, object] = {}
    known = {
        s.name for s in onnx.defs.get_all_schemas_with_history() if not s.domain and s.since_version <= LAST_OPSET_READ
    }
    for name in known:
        having = [release for release in releases if name in parsers[release].operators]
        lacking = [release for release in releases if release not in having]
        operators[name] = bool(having)
        if having and lacking:  # Left unsaid, the others would be unknown, as a plugin is.
            refusal = {"releases": ranges(lacking, releases), "status": "unsupported"}
            operators[name] = [{"releases": ranges(having, releases)}, refusal]
    limits = [
        {"releases": ranges(list(run), releases), "opsets": {"ai.onnx": f"{OLDEST_OPSET}-{opset}"}, "status": "unknown"}
        for opset, run in itertools.groupby(releases, lambda release: parsers[release].newest_opset)
    ]
    source = (
        f"onnx-tensorrt: the parser's source from {read[0]} to {read[-1]}, its operator table and changelog to 10.15, "
        "and release notes after that; not run"
    )
    write_operators("tensorrt", {"source": source, "releases": releases}, operators, limits)
