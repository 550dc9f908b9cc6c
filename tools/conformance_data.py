"""ONNX's conformance tests as files. The `onnx` package holds those of single operators only as code."""

from __future__ import annotations

import functools
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import Any

import onnx
import onnx.backend.test.loader
from onnx import numpy_helper

SHIPPED = Path(onnx.backend.test.loader.DATA_DIR)
WRITTEN = Path(__file__).resolve().parents[1] / "build" / f"conformance-{onnx.__version__}"


def encoded(value: Any, declared: onnx.ValueInfoProto) -> bytes:
    if isinstance(value, onnx.TensorProto):
        return value.SerializeToString()
    converters: dict[str | None, Any] = {
        "tensor_type": numpy_helper.from_array,
        "sequence_type": numpy_helper.from_list,
        "optional_type": numpy_helper.from_optional,
        "map_type": numpy_helper.from_dict,
    }
    return bytes(converters[declared.type.WhichOneof("value")](value, declared.name).SerializeToString())


def write_case(case: Any, folder: Path) -> None:
    recorded = folder / "test_data_set_0"
    recorded.mkdir(parents=True)
    (folder / "model.onnx").write_bytes(case.model.SerializeToString())
    for side, values in zip(("input", "output"), case.data_sets[0], strict=True):
        for index, (value, declared) in enumerate(zip(values, getattr(case.model.graph, side), strict=False)):
            (recorded / f"{side}_{index}.pb").write_bytes(encoded(value, declared))


@functools.cache
def conformance_folder() -> Path:
    """Holds `KIND/NAME/model.onnx`, and beside it the recorded values in `test_data_set_0`. It is written once."""
    if not WRITTEN.exists():
        WRITTEN.parent.mkdir(exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=WRITTEN.parent))
        shutil.copytree(SHIPPED, partial, dirs_exist_ok=True)
        with warnings.catch_warnings(action="ignore"):
            for case in onnx.backend.test.loader.load_model_tests(kind="node"):
                write_case(case, partial / "node" / case.name)
        partial.rename(WRITTEN)
    return WRITTEN
