"""What the installed OpenVINO does with a model on its CPU device."""

import functools
import os
from pathlib import Path
from typing import Any


@functools.cache
def core() -> Any:
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # Importing the package otherwise sends a usage event.
    import openvino  # type: ignore[import-not-found]

    return openvino.Core()


def verdict(path: Path) -> tuple[str, str]:
    """`ok`, or the stage that failed, `read` or `compile`, with its message."""
    stage = "read"
    try:
        model = core().read_model(path)
        stage = "compile"
        # Left to itself the device computes in bfloat16 where the processor can, and verdicts would vary by machine.
        core().compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"})
    except RuntimeError as error:
        return stage, " ".join(str(error).split())
    return "ok", ""
