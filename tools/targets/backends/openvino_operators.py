"""The operators that each release of OpenVINO has a translator for, found by asking it about every likely name.

As a program, it prints those of the release on its path.
"""

import importlib.util
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import onnx
from onnx import helper
from onnxruntime.capi import _pybind_state as runtime
from targets.backends.profile_file import write_operators
from targets.backends.verdicts import Verdicts
from targets.ort.ranges import releases_text
from targets.ort.releases import ROOT, install, minor

# The last patch of each minor release. To add a release, add it here and run the generator.
VERSIONS = [
    *("2025.0.0", "2025.1.0", "2025.2.0", "2025.3.0", "2025.4.1"),
    *("2026.0.0", "2026.1.0", "2026.2.1", "2026.3.1", "2026.4.1", "2026.5.1"),
]
CACHE = ROOT / ".env" / "openvino-releases"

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


def likely_names() -> list[str]:
    """Those of ONNX and ONNX Runtime, and every word in the front end's library that could be one."""
    package = importlib.util.find_spec("openvino")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("openvino is not installed")
    library = next(Path(package.origin).parent.glob("libs/*openvino_onnx_frontend*"))
    words = re.findall(rb"(?<=\0)([A-Z]+[a-z]\w{1,50}|[a-z_]+pool\w*)(?=\0)", library.read_bytes())
    schemas = [*onnx.defs.get_all_schemas(), *runtime.get_all_operator_schema()]
    return sorted({word.decode() for word in words} | {schema.name for schema in schemas})


def model_of(domain: str, opset: int, names: list[str]) -> onnx.ModelProto:
    def tensor(name: str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 2, 2, 2])

    nodes = [helper.make_node(name, ["x"], [name], domain=domain) for name in names]
    graph = helper.make_graph(nodes, "names", [tensor("x")], [tensor(name) for name in names])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid(domain, opset)], ir_version=10)


def translated(verdicts: Verdicts, folder: Path, domain: str, opset: int, names: list[str]) -> list[str]:
    """The nodes are not valid, but the refusal lists those that have no translator apart from those that failed."""
    path = folder / "names.onnx"
    onnx.save(model_of(domain, opset, names), path)
    _, message = verdicts.of(path)
    if listed := MISSING.search(message):
        missing = {each.rsplit(".", 1)[-1].split("-")[0] for each in listed[1].split(", ")}
        # A translator that fails can hide other nodes from the list, so the rest are asked about again.
        rest = [name for name in names if name not in missing]
        if len(rest) < len(names):
            return translated(verdicts, folder, domain, opset, rest) if rest else []
    if len(names) == 1:
        return names
    halves = names[: len(names) // 2], names[len(names) // 2 :]
    return [name for half in halves for name in translated(verdicts, folder, domain, opset, half)]


def translated_operators() -> list[str]:
    names, operators = likely_names(), []
    with Verdicts("openvino") as verdicts, tempfile.TemporaryDirectory() as folder:
        if translated(verdicts, Path(folder), "", 1, ["Zzyzx"]):
            raise RuntimeError("this release refuses an invented operator in words that `MISSING` does not match")
        for domain, start in itertools.product(DOMAINS, range(0, len(names), NAMES_A_MODEL)):
            opset = 1 if domain else onnx.defs.onnx_opset_version()
            for name in translated(verdicts, Path(folder), domain, opset, names[start : start + NAMES_A_MODEL]):
                is_standard = not domain and onnx.defs.has(name)
                operators.append(name if is_standard else f"{domain or 'ai.onnx'}.{name}")
    return operators


def environment_with(version: str) -> dict[str, str]:
    """For a process that imports that release, which is installed on first use."""
    folder = install(CACHE, version, f"openvino=={version}")
    return {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "tools")])}


def generate() -> None:
    releases = [minor(version) for version in VERSIONS]
    having: dict[str, list[int]] = defaultdict(list)
    for index, version in enumerate(VERSIONS):
        print(f"asking OpenVINO {version}", file=sys.stderr)
        command = [sys.executable, "-m", __name__]
        for name in json.loads(subprocess.check_output(command, env=environment_with(version))):
            having[name].append(index)
    operators = {
        name: True if len(indices) == len(releases) else {"releases": releases_text(indices, releases)}
        for name, indices in having.items()
    }
    source = f"the openvino packages {', '.join(VERSIONS)}, run on their CPU device"
    write_operators("openvino", {"source": source, "releases": releases}, operators)


if __name__ == "__main__":
    print(json.dumps(translated_operators()))
