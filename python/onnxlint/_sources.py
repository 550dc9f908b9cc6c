"""Turns whatever is given as a model into paths or standard input. It imports neither `onnx` nor `torch`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Protocol, Union

from onnxlint._errors import UsageError
from onnxlint._large_protos import is_too_large, without_weights

MODEL_FILE = "model.onnx"


class ModelProto(Protocol):
    """An `onnx.ModelProto`."""

    @property
    def graph(self) -> object: ...

    def SerializeToString(self) -> bytes: ...


class ONNXProgram(Protocol):
    """What `torch.onnx.export` returns."""

    @property
    def model_proto(self) -> object: ...

    def save(self, destination: str, *, external_data: bool | None = None) -> None: ...


StrPath = Union[str, "os.PathLike[str]"]
Model = Union[StrPath, Iterable[StrPath], bytes, bytearray, memoryview, ModelProto, ONNXProgram]


@dataclass(frozen=True)
class InMemory:
    """A model for standard input."""

    content: bytes | BinaryIO
    own_data_dir: Path | None = None
    """Where its weights were written, if they did not fit in it."""


def prepare(model: Any, folder: Path, cleanup: ExitStack) -> list[str] | InMemory:
    """`folder` is empty, and outlives the run."""
    if isinstance(model, (str, os.PathLike)):
        return [_existing_path(model)]
    if isinstance(model, (bytes, bytearray, memoryview)):
        return InMemory(bytes(model))
    if getattr(getattr(model, "DESCRIPTOR", None), "name", None) == "ModelProto":
        return _serialize(model, folder)
    # Asked of the class, because reading the property would serialize the model.
    if hasattr(type(model), "model_proto") and hasattr(model, "save"):
        return _save_program(model, folder, cleanup)
    # A file iterates over its lines, and a `torch.nn.Sequential` over its layers.
    if isinstance(model, Iterable) and not hasattr(model, "read") and not hasattr(model, "forward"):
        paths = [_existing_path(path) for path in model]
        if not paths:
            raise UsageError("there is no model to lint: the list of paths is empty")
        return paths
    raise TypeError(f"expected paths, bytes, an onnx.ModelProto or a torch.onnx.ONNXProgram, not {_describe(model)}")


def _describe(model: object) -> str:
    if model is None:
        return "None; with `dynamo=False`, `torch.onnx.export` returns nothing, so give the path that it wrote"
    if hasattr(model, "forward"):
        return f"{type(model).__name__}; export it first, and give the result of `torch.onnx.export`"
    return type(model).__name__


def _existing_path(path: object) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"a list may hold only paths, not {type(path).__name__}; check models in memory one by one")
    name = os.fsdecode(path)
    try:
        os.lstat(name)
    except OSError as error:
        raise UsageError(f"cannot read {name!r}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"cannot read {name!r}: {error}") from None
    return "./-" if name == "-" else name


def _serialize(proto: Any, folder: Path) -> InMemory:
    own_data_dir = None
    if is_too_large(proto):
        proto, own_data_dir = without_weights(proto, folder), folder
    try:
        return InMemory(proto.SerializeToString(), own_data_dir)
    except Exception as error:  # Each of protobuf's implementations has its own type.
        raise UsageError(
            f"cannot serialize the model ({error}); if it is over 2 GiB, save it with external data and give the path"
        ) from error


def _save_program(program: ONNXProgram, folder: Path, cleanup: ExitStack) -> InMemory:
    file = folder / MODEL_FILE
    try:
        program.save(str(file))
    except OSError:
        raise
    except Exception:
        # PyTorch moves large weights out unasked, but does not count those in subgraphs.
        program.save(str(file), external_data=True)
    has_data = any(entry != file for entry in folder.iterdir())
    return InMemory(cleanup.enter_context(file.open("rb")), folder if has_data else None)
