"""The operators that the installed OpenVINO has a translator for, found by asking it about every likely name."""

import importlib.util
import itertools
import re
import tempfile
from importlib.metadata import version
from pathlib import Path

import onnx
from onnx import helper
from onnxruntime.capi import _pybind_state as runtime
from targets.backends.profile_file import write_operators
from targets.backends.verdicts import Verdicts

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
    if listed := re.search(r"No conversion rule found for operations: (.*?)(?: --| To facilitate|$)", message):
        missing = {each.rsplit(".", 1)[-1].split("-")[0] for each in listed[1].split(", ")}
        # A translator that fails can hide other nodes from the list, so the rest are asked about again.
        rest = [name for name in names if name not in missing]
        if len(rest) < len(names):
            return translated(verdicts, folder, domain, opset, rest) if rest else []
    if len(names) == 1:
        return names
    halves = names[: len(names) // 2], names[len(names) // 2 :]
    return [name for half in halves for name in translated(verdicts, folder, domain, opset, half)]


def generate() -> None:
    names = likely_names()
    operators: dict[str, object] = {}
    with Verdicts("openvino") as verdicts, tempfile.TemporaryDirectory() as folder:
        for domain, start in itertools.product(DOMAINS, range(0, len(names), NAMES_A_MODEL)):
            opset = 1 if domain else onnx.defs.onnx_opset_version()
            for name in translated(verdicts, Path(folder), domain, opset, names[start : start + NAMES_A_MODEL]):
                is_standard = not domain and onnx.defs.has(name)
                operators[name if is_standard else f"{domain or 'ai.onnx'}.{name}"] = True
    head = {
        "source": f"the openvino {version('openvino')} package, run on its CPU device",
        "releases": [".".join(version("openvino").split(".")[:2])],
    }
    write_operators("openvino", head, operators)
