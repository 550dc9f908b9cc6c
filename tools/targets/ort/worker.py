"""Answers questions about the ONNX Runtime on its path. It needs nothing else, so that any release can run it."""

import os
import pickle
from typing import Any

import onnxruntime
from onnxruntime.capi import _pybind_state as internals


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


def attempt(model: bytes | str, optimise: bool, run: bool) -> tuple[str, str]:
    """The stage that failed, `load` or `run`, and what was said; or `ok`. A model that is run needs no inputs."""
    options = onnxruntime.SessionOptions()
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    stage = "load"
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        stage = "run"
        if run:
            session.run_with_ort_values(None, {})
    except Exception as error:
        return stage, str(error)
    return "ok", ""


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The runtime prints to both.
    onnxruntime.disable_telemetry_events()
    questions = os.fdopen(0, "rb")
    while questions.peek():
        question = pickle.load(questions)
        pickle.dump(attempt(*question) if question else registry(), answers)
        answers.flush()


if __name__ == "__main__":
    main()
