"""The operators of ncnn's two converters: pnnx's by trying them, and onnx2ncnn's from its source."""

import re
from collections import defaultdict
from pathlib import Path

import onnx
from targets.backends import probes
from targets.backends.profile_file import write_operators
from targets.measured.runtimes import RUNTIMES

BASE = "_ncnn-layers"
DOUBT = "pnnx absorbs it into some larger patterns"


def standard_operators() -> set[str]:
    return {schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain}


def subject(probe: onnx.ModelProto) -> str:
    """A probe asks about its last node, but for the `Squeeze` that follows a recurrent layer."""
    names = [node.op_type for node in probe.graph.node]
    return names[-2] if names[-1] == "Squeeze" and len(names) > 1 else names[-1]


def generate_pnnx() -> None:
    """The probes cover every operator that pnnx's source names."""
    runtime, outcomes = RUNTIMES["ncnn"], defaultdict(list)
    for probe, (stage, message, _) in probes.ask("ncnn").items():
        outcomes[subject(probes.build(probe))].append((stage, message))
    # The patterns are in the program as text, one node a line.
    program = runtime.folders(runtime.newest)[0] / "pnnx" / "pnnx"
    patterns = re.findall(rb"\n(\w+) +\w+ +\d+ \d+ ", program.read_bytes())
    in_patterns = {name.decode() for name in patterns} & standard_operators()

    operators: dict[str, object] = {"Constant": True}
    for name in sorted({*outcomes, *in_patterns}):
        tried = [(stage, message) for stage, message in outcomes[name] if stage != "skipped"]
        if any(stage == "ok" for stage, _ in tried):
            operators[name] = True
        elif name in in_patterns or any(name not in message.split() for _, message in tried):
            # It was not left behind under its own name, so pnnx has some use for it.
            operators[name] = {"status": "unsupported", "doubt": DOUBT}
    operators["If"] = {
        "when": "not input[0].from_data",
        "status": "unknown",
        "note": "pnnx keeps one branch if the inputs' shapes decide the condition",
    }
    write_operators("ncnn", {"releases": [runtime.newest], "extends": BASE}, operators)


def generate_legacy(checkout: Path) -> None:
    """The folder is a checkout of github.com/Tencent/ncnn, named for its release."""
    source = (checkout / "tools/onnx/onnx2ncnn.cpp").read_text()
    # One chain of tests names each node's layer. It ends with the complaint about all other operators.
    end = source.index("%s not supported yet")
    chain = source[source.rindex('if (op == "Abs")', 0, end) : end]
    names = set(re.findall(r'op == "(\w+)"', chain)) & standard_operators()
    write_operators("ncnn-legacy", {"releases": [checkout.name], "extends": BASE}, dict.fromkeys(names, True))
