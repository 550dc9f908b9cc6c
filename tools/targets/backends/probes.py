"""Tiny models, written one a line in probes.txt, that each ask a target about one operator or one way to use it."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from targets.measured.runtimes import RUNTIMES, Outcome, outcomes

TARGETS = ("openvino", "ncnn", "ncnn-legacy")
PROBES = Path(__file__).with_name("probes.txt")
DEFAULT_OPSET = 17
OTHER_DOMAINS = {"com.microsoft": 1, "ai.onnx.ml": 3}
# `in[1,3]` is an input and `w[3]` a stored tensor, of floats unless written `in:int64[1,3]`. `X` is one image,
# `in[_]` an input of no declared rank, `z[3]` stored zeros, and `r[3]` small stored numbers of either sign.
TENSOR = re.compile(r"\b(in|w|z|r)(?::(\w+))?\[([\w,?]*)\]|\bX\b")
# `{1,2}` is a stored list and `#2` a stored scalar: of floats if written with a point, and otherwise of int64,
# unless a type follows as in `#2:uint8`.
LITERAL = re.compile(r"(?:\{([-\d.,e]*)\}|#([-\d.e]+))(?::(\w+))?")


def read_probes() -> dict[str, dict[str, str]]:
    """Each probe, with the stage that was recorded for each target. A new line has none yet."""
    rows = [line.rpartition("| ") for line in PROBES.read_text().splitlines() if line and not line.startswith("//")]
    return {probe: dict(zip(TARGETS, stages.split(), strict=False)) for stages, _, probe in rows}


def save_all(folder: Path) -> dict[str, Path]:
    paths = {probe: folder / f"{number}.onnx" for number, probe in enumerate(read_probes())}
    for probe, path in paths.items():
        onnx.save(build(probe), path)
    return paths


def ask(target: str) -> dict[str, Outcome]:
    """Its newest release."""
    with tempfile.TemporaryDirectory() as folder:
        paths = save_all(Path(folder))
        found = outcomes(target, RUNTIMES[target].newest, paths.values())
    return {probe: found[path] for probe, path in paths.items()}


def record(targets: Sequence[str]) -> None:
    """Writes what these real targets do in front of each probe, for the tests, which run without them."""
    recorded, answers = read_probes(), {target: ask(target) for target in targets}
    lines = []
    for line in PROBES.read_text().splitlines():
        probe = line.rpartition("| ")[2]
        if probe in recorded:
            stages = recorded[probe] | {target: answers[target][probe].stage for target in targets}
            lines.append("".join(f"{stages.get(target, 'skipped'):8}" for target in TARGETS) + f"| {probe}")
        else:
            lines.append(line)
    PROBES.write_text("\n".join(lines) + "\n")


def dtype_of(element: str) -> np.dtype[np.generic]:
    return onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.DataType.Value(element.upper()))


def build(probe: str) -> onnx.ModelProto:
    """The model of a line such as `@13 a = Relu(X); Conv<group=2>(a, w[4,2,3,3])`, where 13 is the opset."""
    inputs: dict[str, str] = {}
    stored: list[onnx.TensorProto] = []
    random = np.random.default_rng(0)

    def store(array: np.typing.NDArray[np.generic]) -> str:
        stored.append(onnx.numpy_helper.from_array(array, f"c{len(stored)}"))
        return stored[-1].name

    def tensor(match: re.Match[str]) -> str:
        kind, element, sizes = match.groups() if match[1] else ("in", None, "1,4,6,8")
        element = element or "float"
        if kind == "in":
            name = f"in{len(inputs)}" if match[1] else "x"
            inputs[name] = f"{element}[{sizes.strip('_')}] {name}" if sizes else f"{element} {name}"
            return name
        dtype = dtype_of(element)
        shape = [int(size) for size in sizes.split(",") if size]
        values = random.uniform(0.1, 1, shape) if dtype.kind == "f" else np.ones(shape)
        if kind == "r":
            values = random.integers(0 if element[0] == "u" else -7, 8, shape) / (4 if "float" in element else 1)
        return store(np.asarray(np.zeros(shape) if kind == "z" else values).astype(dtype))

    def literal(match: re.Match[str]) -> str:
        numbers = [(float if "." in match[0] else int)(each) for each in (match[2] or match[1]).split(",") if each]
        dtype = dtype_of(match[3] or ("float" if "." in match[0] else "int64"))
        return store(np.array(numbers[0] if match[2] else numbers, dtype))

    opset, text = probe[1:].split(" ", 1) if probe.startswith("@") else (DEFAULT_OPSET, probe)
    *steps, last = LITERAL.sub(literal, TENSOR.sub(tensor, text)).split("; ")
    if not re.match(r"[\w, ]+ = ", last):
        last = f"y = {last}"
    outputs = last.split(" = ")[0]
    imports = "".join(f', "{domain}": {version}' for domain, version in OTHER_DOMAINS.items() if domain in text)
    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": {opset}{imports}]> probe ({", ".join(inputs.values())}) => ({outputs})'
        f" {{ {' '.join(steps)} {last} }}"
    )
    model.graph.initializer.extend(stored)
    try:
        return onnx.shape_inference.infer_shapes(model, data_prop=True)
    except onnx.shape_inference.InferenceError:  # Some probes break the specification on purpose.
        return model
