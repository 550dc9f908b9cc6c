"""Answers questions about the ONNX Runtime on its path. It needs nothing else, so that any release can run it."""

import os
import pickle
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi import _pybind_state as internals

FREE_SIZE = 4
TOLERANCE = 0.05  # Of the largest result, so that one step of a quantized one does not count.


def signature(schema: Any) -> dict[str, Any]:
    def side(formal: list[Any], least: int) -> tuple[list[tuple[str, str, str, bool, list[str]]], int]:
        return [(p.name, p.option.name, p.typeStr, p.isHomogeneous, sorted(p.types)) for p in formal], least

    return {
        "key": (schema.domain, schema.name, schema.since_version),
        "deprecated": schema.deprecated,
        "inputs": side(schema.inputs, schema.min_input),
        "outputs": side(schema.outputs, schema.min_output),
        "attributes": [(name, int(a.type), a.required, a._default_value) for name, a in schema.attributes.items()],
    }


def registry() -> dict[str, list[Any]]:
    return {
        "kernels": [
            (k.provider, k.domain, k.op_name, tuple(k.version_range), dict(k.type_constraints))
            for k in internals.get_all_opkernel_def()
        ],
        "signatures": [signature(s) for s in internals.get_all_operator_schema()],
    }


def session_of(model: bytes | str, optimize: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def attempt(model: bytes | str, optimize: bool, run: bool) -> tuple[str, str]:
    """The stage that failed, `load` or `run`, and what was said; or `ok`. A model that is run needs no inputs."""
    stage = "load"
    try:
        session = session_of(model, optimize)
        stage = "run"
        if run:
            session.run_with_ort_values(None, {})
    except Exception as error:
        return stage, str(error)
    return "ok", ""


def results(session: onnxruntime.InferenceSession) -> list[Any]:
    """On a few seeded inputs, of which one is negative throughout."""
    random, found = np.random.default_rng(0), []
    for middle, spread in ((0, 1), (0, 4), (-3, 0.5)):
        feed = {}
        for value in session.get_inputs():
            dtype = np.dtype(value.type[len("tensor(") : -1].replace("float", "float32").replace("3216", "16"))
            shape = [size if isinstance(size, int) else FREE_SIZE for size in value.shape]
            numbers = random.normal(middle, spread, shape) if dtype.kind == "f" else random.integers(0, 3, shape)
            feed[value.name] = np.asarray(numbers).astype(dtype)
        found += session.run(None, feed)
    return found


def contrast(model: bytes, twin: bytes) -> tuple[str, str]:
    """The model with the default optimizations against its twin without any. `void` if the twin does not run."""
    stage = "void"
    try:
        expected = results(session_of(twin, optimize=False))
        stage = "load"
        session = session_of(model, optimize=True)
        stage = "run"
        found = results(session)
    except Exception as error:
        return stage, str(error)
    for right, other in zip(expected, found, strict=True):
        if right.shape != other.shape:
            return "differs", f"the shape is {other.shape} in place of {right.shape}"
        if right.dtype.kind not in "biuf":
            continue
        margin = TOLERANCE * np.abs(right[np.isfinite(right)].astype(float)).max(initial=1e-3)
        if not np.allclose(right.astype(float), other.astype(float), rtol=0, atol=margin, equal_nan=True):
            return "differs", f"by up to {np.abs(right.astype(float) - other.astype(float)).max():.3g}"
    return "ok", ""


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The runtime prints to both.
    onnxruntime.disable_telemetry_events()
    questions = os.fdopen(0, "rb")
    while questions.peek():
        question = pickle.load(questions)
        pickle.dump({0: registry, 2: contrast, 3: attempt}[len(question)](*question), answers)  # type: ignore[operator]
        answers.flush()


if __name__ == "__main__":
    main()
