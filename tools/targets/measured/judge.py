"""Asks the runtime on its path about one model after another. It runs alone, since any of them may crash.

Each line of input is a path. Each line of output is JSON: the stage that failed or `ok`, what the runtime said, and for
a provider the nodes that it left to the CPU.
"""

import importlib
import json
import os
import re
import resource
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from targets.measured import through_ncnn
from targets.measured.refusal import RefusalError

CPU_SECONDS = 20
ADDRESS_SPACE = 8 << 30
SNAPDRAGON_8_GEN_3 = {"htp_arch": "75", "soc_model": "57"}
OPENVINO_SOURCE_PLACE = re.compile(r"(Exception from|Check '.*' failed at) \S+")
PLAIN_TYPES = {*range(1, 8), *range(9, 14)}

Feed = dict[str, np.typing.NDArray[Any]]
Judge = Callable[[str], list[str]]


def attempt(stage: str, step: Callable[[], Any]) -> Any:
    try:
        return step()
    except Exception as error:
        raise RefusalError(stage, str(error)) from error


def feed_of(path: str) -> Feed | None:
    """The values that lie beside a probe, or else ones. None if NumPy lacks the type of an input."""
    graph = onnx.load(path, load_external_data=False).graph
    stored = {tensor.name for tensor in graph.initializer}
    beside = Path(path).with_suffix(".npz")
    recorded = np.load(beside) if beside.exists() else {}
    feed = {}
    for value in (each for each in graph.input if each.name not in stored):
        declared = value.type.tensor_type
        if declared.elem_type not in PLAIN_TYPES:
            return None
        shape = [size.dim_value if size.dim_value > 0 else 1 for size in declared.shape.dim]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(declared.elem_type)
        feed[value.name] = recorded[value.name] if value.name in recorded else np.ones(shape, dtype)
    return feed


def try_running(path: str, run: Callable[[Feed], object]) -> None:
    """A failure counts only if the values are not at fault, which ONNX Runtime or ONNX's own evaluator shows."""
    try:
        feed = feed_of(path)
    except Exception:  # `onnx` cannot read what the runtime could.
        feed = None
    try:
        if feed is not None:
            run(feed)
            return
    except Exception as error:
        runtime, reference = map(importlib.import_module, ("onnxruntime", "onnx.reference"))
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = 1
        starts: list[Callable[[], Any]] = [
            lambda: runtime.InferenceSession(path, settings),
            lambda: reference.ReferenceEvaluator(path),
        ]
        for start in starts:
            try:
                start().run(None, feed)
            except Exception as other:
                if "NOT_IMPLEMENTED" not in str(other):
                    break
            else:
                raise RefusalError("run", str(error)) from error
    raise RefusalError("unrun", "")


def tensorrt_rtx() -> Judge:
    importlib.import_module("tensorrt_rtx_libs")
    trt = importlib.import_module("tensorrt_rtx_bindings")
    said: list[str] = []

    class Logger(trt.ILogger):  # type: ignore[name-defined,misc]
        def log(self, severity: Any, message: str) -> None:
            if severity <= trt.ILogger.ERROR:
                said.append(message)

    logger = Logger()
    builder = trt.Builder(logger)

    def judge(path: str) -> list[str]:
        said.clear()
        network = builder.create_network(0)
        parser = trt.OnnxParser(network, logger)
        if not parser.parse_from_file(path):
            raise RefusalError("load", " ".join(parser.get_error(i).desc() for i in range(parser.num_errors)))
        config, sizes = builder.create_builder_config(), builder.create_optimization_profile()
        config.num_compute_capabilities = 1
        config.set_compute_capability(trt.ComputeCapability.SM89, 0)
        config.builder_optimization_level = 0
        for value in map(network.get_input, range(network.num_inputs)):
            # The builder wants the sizes that are to be served, and a wrong guess would be held against the model.
            if value.is_shape_tensor or -1 in tuple(value.shape):
                return []
        config.add_optimization_profile(sizes)
        if builder.build_serialized_network(network, config) is None:
            raise RefusalError("build", " ".join(said))
        return []

    return judge


def opencv() -> Judge:
    cv2 = importlib.import_module("cv2")
    cv2.setNumThreads(1)

    def judge(path: str) -> list[str]:
        net = attempt("load", lambda: cv2.dnn.readNetFromONNX(path))
        if net.empty():
            raise RefusalError("load", "the network is empty")

        def run(feed: Feed) -> None:
            for name, array in feed.items():
                # Left as it is, an array of three axes would be taken for an image with channels.
                net.setInput(cv2.Mat(array, wrap_channels=False) if array.ndim == 3 else array, name)
            net.forward(net.getUnconnectedOutLayersNames())

        try_running(path, run)
        return []

    return judge


def tract() -> Judge:
    package = importlib.import_module("tract")

    def judge(path: str) -> list[str]:
        model = attempt("load", lambda: package.onnx().load(path))
        runnable = attempt("build", lambda: model.into_model().into_runnable())
        try_running(path, lambda feed: runnable.run(list(feed.values())))
        return []

    return judge


def openvino() -> Judge:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    core = importlib.import_module("openvino").Core()
    # Left to itself the device computes in bfloat16 where the processor can, and verdicts would vary by machine.
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}

    def judge(path: str) -> list[str]:
        stage = "load"
        try:
            model = core.read_model(path)
            stage = "build"
            core.compile_model(model, "CPU", settings)
        except RuntimeError as error:
            raise RefusalError(stage, OPENVINO_SOURCE_PLACE.sub("", str(error))) from error
        return []

    return judge


def ncnn_after(converter: through_ncnn.Converter) -> Judge:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    def judge(path: str) -> list[str]:
        through_ncnn.check(Path(path), converter)
        return []

    return judge


def pnnx() -> Judge:
    return ncnn_after(through_ncnn.through_pnnx)


def onnx2ncnn() -> Judge:
    return ncnn_after(through_ncnn.through_onnx2ncnn)


def onnxruntime() -> Judge:
    runtime = importlib.import_module("onnxruntime")
    runtime.disable_telemetry_events()
    settings = runtime.SessionOptions()
    settings.intra_op_num_threads = 1
    settings.log_severity_level = 4

    def judge(path: str) -> list[str]:
        session = attempt("load", lambda: runtime.InferenceSession(path, settings))
        if (feed := feed_of(path)) is None:
            raise RefusalError("unrun", "")
        attempt("run", lambda: session.run(None, feed))
        return []

    return judge


def provider(package_name: str, options: dict[str, str]) -> Judge:
    runtime, package = importlib.import_module("onnxruntime"), importlib.import_module(package_name)
    runtime.disable_telemetry_events()
    runtime.register_execution_provider_library(package.get_ep_name(), package.get_library_path())
    devices = [each for each in runtime.get_ep_devices() if each.ep_name == package.get_ep_name()][:1]
    if not devices:
        raise SystemExit(f"{package_name} finds no device")
    first_session: list[Any] = []  # While one lives, the others need not set the device up again.

    def judge(path: str) -> list[str]:
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = 1
        settings.log_severity_level = 4
        settings.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
        settings.add_provider_for_devices(devices, options)
        session = attempt("load", lambda: runtime.InferenceSession(path, settings, enable_fallback=False))
        first_session[:] = first_session or [session]
        pieces = session.get_provider_graph_assignment_info()
        on_cpu = (piece for piece in pieces if piece.ep_name == "CPUExecutionProvider")
        return [f"{node.op_type} {node.name}" for piece in on_cpu for node in piece.get_nodes()]

    return judge


def qnn() -> Judge:
    backend = importlib.import_module("onnxruntime_qnn").get_qnn_htp_path()
    return provider("onnxruntime_qnn", {"backend_path": backend, **SNAPDRAGON_8_GEN_3})


def webgpu() -> Judge:
    return provider("onnxruntime_ep_webgpu", {})


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # The runtimes print to both.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    judges = (tensorrt_rtx, opencv, tract, openvino, pnnx, onnx2ncnn, onnxruntime, qnn, webgpu)
    judge = {each.__name__: each for each in judges}[sys.argv[1]]()
    for line in sys.stdin:
        # Processor time, so that a busy machine changes no verdict. The signal kills the process.
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            answer = ["ok", "", judge(line.rstrip("\n"))]
        except RefusalError as refusal:
            answer = [refusal.args[0], " ".join(refusal.args[1].split()), []]
        print(json.dumps(answer), file=answers)


if __name__ == "__main__":
    main()
