"""Real models get no untrue finding, and every inferred shape is what ONNX Runtime produces."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import huggingface_hub
import numpy as np
import onnx
import pytest
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from oracle.shapes import compare_shapes
from sympy import sympify

HERE = Path(__file__).parent


@dataclass
class Case:
    source: tuple  # A repository and a file in it, or an architecture and an exporter.
    runs: list  # Two sets of sizes for the input symbols.
    feeds: object = None
    true_warnings: set = field(default_factory=set)  # Rules whose warnings were read, and found true.

    def path(self):
        if "/" in self.source[0]:
            return huggingface_hub.hf_hub_download(*self.source)
        path = Path(os.environ["ONNXLINT_FULL_SIZE"]) / "{}-{}.onnx".format(*self.source)
        if not path.exists():
            partial = path.with_suffix(".partial.onnx")
            path.parent.mkdir(parents=True, exist_ok=True)
            subprocess.run([sys.executable, HERE / "exports.py", *self.source, partial], check=True)
            partial.rename(path)
        return path


def piper_feeds(sizes):
    return {
        "input_lengths": np.full(sizes["batch_size"], sizes["phonemes"], np.int64),
        "scales": np.array([0.667, 1.0, 0.8], np.float32),
    }


def kokoro_feeds(_):
    return {"style": np.full((1, 256), 0.01, np.float32)}


TEXT = [{"batch": 1, "seq": 7}, {"batch": 3, "seq": 20}]
EXPORTED = {
    "resnet": [{"batch": 1, "height": 224, "width": 224}, {"batch": 3, "height": 97, "width": 130}],
    "bert": TEXT,
    "gpt2": [{"batch": 1, "seq": 1, "past": 9, "total": 10}, {"batch": 3, "seq": 4, "past": 2, "total": 6}],
    "whisper": [{"batch": 1, "seq": 7}, {"batch": 2, "seq": 20}],
}
CASES = {
    "minilm": Case(
        ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
        [{"batch_size": 1, "sequence_length": 7}, {"batch_size": 3, "sequence_length": 20}],
    ),
    "piper": Case(
        ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
        [{"batch_size": 1, "phonemes": 3}, {"batch_size": 2, "phonemes": 17}],
        piper_feeds,
    ),
    "kokoro": Case(
        ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
        [{"sequence_length": 4}, {"sequence_length": 9}],
        kokoro_feeds,
        true_warnings={"shape-mismatch"},  # Its STFT has a signal of rank 2, which onnx.checker refuses.
    ),
    **{
        f"{architecture}-{exporter}": Case((architecture, exporter), runs)
        for architecture, runs in EXPORTED.items()
        for exporter in ("torchscript", "dynamo")
    },
}


def known_to_symbolic_shape_infer(path):
    """The values whose every size ONNX Runtime's tool gives as a number or in terms of the inputs' symbols.

    It stops at the first node that it cannot handle; what it had found by then counts.
    """
    model = onnx.load(path)
    model.graph.ClearField("value_info")
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    symbols = {dim.dim_param for value in model.graph.input for dim in value.type.tensor_type.shape.dim}

    def is_explicit(dim):
        if not dim.dim_param:
            return dim.HasField("dim_value")
        return dim.dim_param in symbols or {str(symbol) for symbol in sympify(dim.dim_param).free_symbols} <= symbols

    tool = SymbolicShapeInference(int_max=2**31 - 1, auto_merge=True, guess_output_rank=False, verbose=0)
    tool._preprocess(model)
    try:
        while tool.run_:
            tool._infer_impl()
    except Exception as error:
        print(f"symbolic_shape_infer stopped: {error!r}")
    types = {name: value.type.tensor_type for name, value in tool.known_vi_.items()}
    return {name for name, kind in types.items() if kind.HasField("shape") and all(map(is_explicit, kind.shape.dim))}


@pytest.mark.parametrize("name", CASES)
def test_findings_are_true(name, project):
    result = project.check("--isolated", str(CASES[name].path()))
    assert result.files[0]["complete"]
    assert [finding for finding in result.findings if finding["severity"] == "error"] == []
    assert {f["rule"] for f in result.findings if f["severity"] == "warning"} == CASES[name].true_warnings


@pytest.mark.parametrize("name", CASES)
def test_shapes_are_right_and_as_complete_as_the_peer(name, binary, capsys):
    case = CASES[name]
    shapes = compare_shapes(binary, case.path(), *case.runs, feeds=case.feeds)
    tensors = {*shapes.right, *shapes.unknown}
    peer = len(tensors & known_to_symbolic_shape_infer(case.path()))
    with capsys.disabled():
        print(f"\n{name}: of {len(tensors)} tensors, onnxlint knows {len(shapes.right)}, symbolic_shape_infer {peer}")
    assert shapes.wrong == []
    assert len(shapes.right) >= peer
