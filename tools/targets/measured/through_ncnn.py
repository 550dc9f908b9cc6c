"""What ncnn computes for a model that pnnx or onnx2ncnn has converted, set against ONNX Runtime's result."""

import importlib.util
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from targets.measured.refusal import RefusalError

Array = np.ndarray[Any, Any]
Arrays = dict[str, Array]
Converter = Callable[[Path, Arrays, list[str]], list[Array]]

OPEN_SIZE = 64  # For an axis of no fixed size, other than the first.
TOLERANCE = 2e-3  # Of the output's largest magnitude.
CONVERTER_SECONDS = 120
NO_BATCH_AXIS = 233  # As ncnn spells it.


def make_feeds(model: onnx.ModelProto) -> Arrays:
    random = np.random.default_rng(0)
    stored = {tensor.name for tensor in model.graph.initializer}
    feeds = {}
    for value in (each for each in model.graph.input if each.name not in stored):
        tensor = value.type.tensor_type
        shape = [
            dim.dim_value if dim.dim_value > 0 else OPEN_SIZE if axis else 1
            for axis, dim in enumerate(tensor.shape.dim)
        ]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        values = random.normal(0, 1.5, shape) if dtype.kind == "f" else random.integers(0, 3, shape)
        feeds[value.name] = np.asarray(values).astype(dtype)
    return feeds


def reference(path: Path) -> tuple[Arrays, Arrays]:
    onnxruntime = importlib.import_module("onnxruntime")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        data = path.read_bytes()  # From bytes, so a model with external data is skipped: only this file is converted.
        feeds = make_feeds(onnx.ModelProto.FromString(data))
        session = onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
        outputs = dict(zip((each.name for each in session.get_outputs()), session.run(None, feeds), strict=True))
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise RefusalError("skipped", f"no reference: {error}") from None
    if not feeds or not all(isinstance(each, np.ndarray) and each.dtype.kind in "fiub" for each in outputs.values()):
        raise RefusalError("skipped", "no input, or an output that is not a tensor of numbers")
    return feeds, outputs


def convert(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=CONVERTER_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise RefusalError("skipped", "the converter timed out") from None
    if b"Failed to allocate memory" in done.stderr:
        raise RefusalError("skipped", "the converter needs more memory than it is given here")
    if done.returncode or not (folder / "m.ncnn.param").exists():
        raise RefusalError("build", f"exit {done.returncode}: {done.stderr[-200:].decode(errors='replace')}")


def run(folder: Path, feeds: Arrays, outputs: list[str], batch_axes: dict[str, int]) -> list[Array]:
    ncnn = importlib.import_module("ncnn")
    with ncnn.Net() as net:
        net.opt.num_threads = 1
        net.opt.use_vulkan_compute = net.opt.use_bf16_storage = False
        net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = False
        if net.load_param(str(folder / "m.ncnn.param")) or net.load_model(str(folder / "m.ncnn.bin")):
            layers = {
                line.split()[0] for line in (folder / "m.ncnn.param").read_text(errors="replace").splitlines()[2:]
            }
            raise RefusalError("load", " ".join(sorted(layers)))
        results = []
        with net.create_extractor() as extractor:
            for name, array in feeds.items():
                # ncnn holds 32-bit numbers only, and nothing of rank 0.
                narrow = np.ascontiguousarray(array, np.float32 if array.dtype.kind == "f" else np.int32)
                extractor.input(name, ncnn.Mat(narrow, batch_index=batch_axes.get(name, NO_BATCH_AXIS)).clone())
            for name in outputs:
                status, mat = extractor.extract(name)
                if status or mat.empty():
                    raise RefusalError("run", f"no output {name}")
                results.append(np.array(mat.numpy(batch_index=batch_axes.get(name, NO_BATCH_AXIS))))
        return results


def pnnx_program() -> Path:
    package = importlib.util.find_spec("pnnx")  # Importing it would need PyTorch.
    if package is None or package.origin is None:
        raise ModuleNotFoundError("pnnx is not installed")
    return Path(package.origin).with_name("pnnx")


def through_pnnx(folder: Path, feeds: Arrays, outputs: list[str]) -> list[Array]:
    shapes = [f"[{','.join(map(str, each.shape))}]{each.dtype.kind}{each.itemsize * 8}" for each in feeds.values()]
    # It has no spelling for a scalar or a boolean, and without the option it reads the shapes from the model.
    can_spell = all(each.ndim and each.dtype != bool for each in feeds.values())
    convert(
        [str(pnnx_program()), "m.onnx", "fp16=0", *([f"inputshape={','.join(shapes)}"] if can_spell else [])], folder
    )
    # The sample script that pnnx writes is the only record of the axes that it took for the batch.
    script = (folder / "m_ncnn.py").read_text()
    axes = {name: int(axis) for name, axis in re.findall(r"(\w+)\.numpy\((?:\), )?batch_index=(\d+)", script)}
    inputs = {f"in{index}": array for index, array in enumerate(feeds.values())}
    return run(folder, inputs, [f"out{index}" for index in range(len(outputs))], axes)


def through_onnx2ncnn(folder: Path, feeds: Arrays, outputs: list[str]) -> list[Array]:
    batches = {each.shape[0] if each.ndim > 1 else 0 for each in feeds.values()}
    if len(batches) != 1 or 0 in batches:
        raise RefusalError("skipped", "the inputs share no batch axis")
    convert(["onnx2ncnn", "m.onnx", "m.ncnn.param", "m.ncnn.bin"], folder)
    graph = onnx.load(folder / "m.onnx").graph
    if any(node.op_type in ("LSTM", "GRU", "RNN") and node.input[0] in feeds for node in graph.node):
        raise RefusalError("skipped", "the first axis is that of the sequence")
    # It drops the first axis, so a batch is run one sample at a time.
    samples = [run(folder, {name: each[i] for name, each in feeds.items()}, outputs, {}) for i in range(batches.pop())]
    return [np.stack(each) for each in zip(*samples, strict=True)]


def compare(name: str, expected: Array, got: Array) -> None:
    if expected.squeeze().shape != got.squeeze().shape:
        raise RefusalError("misread", f"{name} has shape {got.shape}, not {expected.shape}")
    expected, got = expected.astype(np.float64).ravel(), got.astype(np.float64).ravel()
    defined = np.isfinite(expected)
    error = np.abs(expected[defined] - got[defined]).max(initial=0)
    if not error <= TOLERANCE * np.abs(expected[defined]).max(initial=1e-3):
        raise RefusalError("misread", f"{name} is off by {error:.3g}")


def check(path: Path, converter: Converter) -> None:
    """Raises a `RefusalError` unless the results agree. ncnn may crash the caller."""
    feeds, expected = reference(path)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(path, Path(folder, "m.onnx"))  # The converters write beside the model.
        try:
            results = converter(Path(folder), feeds, list(expected))
        except (RuntimeError, ValueError) as error:
            raise RefusalError("run", str(error)) from None
    for (name, wanted), got in zip(expected.items(), results, strict=True):
        compare(name, wanted, got)
