"""The operators that each release of OpenVINO has a translator for, found by asking it about every likely name."""

import itertools
import re
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import onnx
from onnx import helper
from onnxruntime.capi import _pybind_state as runtime
from targets.backends.profile_file import write_operators
from targets.measured.runtimes import RUNTIMES, Worker
from targets.ort.ranges import releases_text

OPENVINO = RUNTIMES["openvino"]
# Every domain that the front end's library names.
DOMAINS = (
    "",
    "ai.onnx.ml",
    "ai.onnx.contrib",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "com.microsoft",
    "mmdeploy",
    "org.openvinotoolkit",
    "org.pytorch.aten",
)
NAMES_A_MODEL = 64
# The second wording is that of the releases up to 2026.0.
MISSING = re.compile(r"(?:No conversion rule found for|support the following ONNX) operations: ((?:[^\s,]+, )*\S+)")


def likely_names(version: str) -> list[str]:
    """Those of ONNX and ONNX Runtime, and every word in the front end's library that could be one."""
    library = next(OPENVINO.folders(version)[0].glob("openvino/libs/*openvino_onnx_frontend*"))
    words = re.findall(rb"(?<=\0)([A-Z]+[a-z]\w{1,50}|[a-z_]+pool\w*)(?=\0)", library.read_bytes())
    schemas = [*onnx.defs.get_all_schemas(), *runtime.get_all_operator_schema()]
    return sorted({word.decode() for word in words} | {schema.name for schema in schemas})


def model_of(domain: str, opset: int, names: list[str]) -> onnx.ModelProto:
    def tensor(name: str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 2, 2, 2])

    nodes = [helper.make_node(name, ["x"], [name], domain=domain) for name in names]
    graph = helper.make_graph(nodes, "names", [tensor("x")], [tensor(name) for name in names])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid(domain, opset)], ir_version=10)


def translated(worker: Worker, folder: Path, domain: str, opset: int, names: list[str]) -> list[str]:
    """The nodes are not valid, but the refusal lists those that have no translator apart from those that failed."""
    path = folder / "names.onnx"
    onnx.save(model_of(domain, opset, names), path)
    if listed := MISSING.search(worker.ask(path).said):
        missing = {each.rsplit(".", 1)[-1].split("-")[0] for each in listed[1].split(", ")}
        # A translator that fails can hide other nodes from the list, so the rest are asked about again.
        rest = [name for name in names if name not in missing]
        if len(rest) < len(names):
            return translated(worker, folder, domain, opset, rest) if rest else []
    if len(names) == 1:
        return names
    halves = names[: len(names) // 2], names[len(names) // 2 :]
    return [name for half in halves for name in translated(worker, folder, domain, opset, half)]


def translated_operators(version: str) -> list[str]:
    names, operators = likely_names(version), []
    with closing(Worker(OPENVINO, version)) as worker, tempfile.TemporaryDirectory() as folder:
        if translated(worker, Path(folder), "", 1, ["Zzyzx"]):
            raise RuntimeError("this release refuses an invented operator in words that `MISSING` does not match")
        for domain, start in itertools.product(DOMAINS, range(0, len(names), NAMES_A_MODEL)):
            opset = 1 if domain else onnx.defs.onnx_opset_version()
            for name in translated(worker, Path(folder), domain, opset, names[start : start + NAMES_A_MODEL]):
                is_standard = not domain and onnx.defs.has(name)
                operators.append(name if is_standard else f"{domain or 'ai.onnx'}.{name}")
    return operators


def generate() -> None:
    having: dict[str, list[int]] = defaultdict(list)
    for index, version in enumerate(OPENVINO.packages):
        for name in translated_operators(version):
            having[name].append(index)
    releases = OPENVINO.releases
    operators = {
        name: True if len(indices) == len(releases) else {"releases": releases_text(indices, releases)}
        for name, indices in having.items()
    }
    write_operators("openvino", {"releases": releases}, operators)
