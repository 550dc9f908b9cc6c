"""Measures how soon the language server's diagnostics follow an edit of a text model."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

from bench_models import positive
from contenders import BenchError, add_program_option
from speed import describe_processor, format_time

FIRST_NODE_LINE = 2
SLIP = "  dead = Neg(x0)\n"
# A residual block, whose weights are inputs so that the text is all graph.
BLOCK = """\
  n{0} = LayerNormalization<axis = -1>(x{0}, scale)
  u{0} = MatMul(n{0}, up)
  a{0} = Gelu(u{0})
  d{0} = MatMul(a{0}, down)
  x{1} = Add(x{0}, d{0})
"""


def text_model(nodes: int) -> str:
    blocks = max(nodes // BLOCK.count("\n"), 1)
    inputs = "float[batch,seq,64] x0, float[64] scale, float[64,256] up, float[256,64] down"
    body = "".join(BLOCK.format(index, index + 1) for index in range(blocks))
    return f'<ir_version: 10, opset_import: ["" : 20]>\ng ({inputs}) => (float[batch,seq,64] x{blocks}) {{\n{body}}}\n'


def send(pipe: IO[bytes], method: str, params: dict[str, Any], **rest: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def rules_of_version(pipe: IO[bytes], version: int) -> list[str]:
    while header := pipe.readline():
        pipe.readline()
        params = json.loads(pipe.read(int(header.partition(b":")[2]))).get("params", {})
        if params.get("version") == version:
            return [each["code"] for each in params["diagnostics"]]
    raise BenchError("the server ended")


def time_edits(requests: IO[bytes], answers: IO[bytes], folder: Path, nodes: int, edits: int) -> list[float]:
    """The edits add a dead node and take it away, in turn."""
    uri = (folder / "model.onnxtxt").as_uri()
    send(requests, "initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=1)
    send(requests, "textDocument/didOpen", {"textDocument": {"uri": uri, "version": 0, "text": text_model(nodes)}})
    clean = rules_of_version(answers, 0)
    times = []
    for version in range(1, edits + 1):
        adds = version % 2 == 1
        start, end = ({"line": FIRST_NODE_LINE + below, "character": 0} for below in (0, 0 if adds else 1))
        change = {"range": {"start": start, "end": end}, "text": SLIP if adds else ""}
        document = {"uri": uri, "version": version}
        began = time.perf_counter()
        send(requests, "textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        rules = rules_of_version(answers, version)
        times.append(time.perf_counter() - began)
        if sorted(rules) != sorted(clean + ["dead-node"] * adds):
            raise BenchError(f"edit {version} gave {rules}")
    return times


def measure(program: Path, nodes: int, edits: int) -> None:
    command = [str(program), "server", "--isolated"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        assert server.stdin
        assert server.stdout
        times = sorted(time_edits(server.stdin, server.stdout, Path(folder), nodes, edits))
    figures = " | ".join(map(format_time, (statistics.median(times), times[len(times) * 95 // 100], times[-1])))
    print(f"| Nodes | Median | 95th percentile | Slowest |\n|--:|--:|--:|--:|\n| {nodes:,} | {figures} |")
    print(f"\nFrom sending an edit to reading its diagnostics: {edits} edits, on {describe_processor()}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench server", description=__doc__)
    parser.add_argument("--nodes", type=positive, default=1000, help="the model's size (default: 1000)")
    parser.add_argument("--edits", type=positive, default=200, help="how many to time (default: 200)")
    add_program_option(parser)
    args = parser.parse_args()
    try:
        measure(args.onnxlint, args.nodes, args.edits)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: error: {error}")


if __name__ == "__main__":
    main()
