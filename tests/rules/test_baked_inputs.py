"""A baked input is told from a fixed table or a learned tensor by its values and its use, never by its name."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from text_models import parse

RANDOM = np.random.default_rng(0)
STEPS = np.arange(16)
ANGLES = STEPS[:, None] / 100 ** (np.arange(4) / 4)
SINES = np.concatenate([np.sin(ANGLES), np.cos(ANGLES)], axis=1)[None]
ROWS, COLUMNS = np.divmod(STEPS, 4)

# Each is [1,16,8].
TABLES = {
    "sines": SINES,
    "scaled sines": 3 * SINES,
    "cells in pixels": np.tile(np.stack([ROWS, COLUMNS], axis=1) * 32 + 16, 4)[None],
    "frequencies": (STEPS[:, None] * 0.5 ** np.arange(8))[None],
}
EXAMPLES = {
    "noise": RANDOM.normal(size=(1, 16, 8)),
    "zeros": np.zeros((1, 16, 8)),
    "occupied cells": RANDOM.random((1, 16, 8)) < 0.3,
    "saturated picture": np.minimum(RANDOM.integers(0, 300, (1, 16, 8)), 255) / 255,
}
NAMES = ["lidar", "occupancy_grid", "position_table"]


def with_tensors(model, **tensors):
    for name, values in tensors.items():
        model.graph.initializer.append(numpy_helper.from_array(values.astype(np.float32), name))
    return model


def with_signature(model, name):
    """As dynamo marks a tensor that is a plain attribute."""
    model.graph.metadata_props.add(
        key="pkg.torch.export.ExportedProgram.graph_signature",
        value=f"p_w: PARAMETER target='w'\nc_0: CONSTANT_TENSOR target='{name}'",
    )
    return model


def levels(project, model):
    project.write("m.onnx", model.SerializeToString())
    result = project.check("m.onnx", "--select=constant-folded-input")
    return [finding["severity"] for finding in result.findings]


def projected(name, values, join="Add"):
    model = parse(f"g (float[1,16,8] x) => (float[] y) {{ p = MatMul({name}, w)  y = {join}(x, p) }}", ir_version=10)
    return with_tensors(model, w=RANDOM.normal(size=(8, 8)), **{name: values})


@pytest.mark.parametrize("kind", [*TABLES, *EXAMPLES])
def test_a_captured_tensor_is_judged_by_its_values(project, kind):
    for name in NAMES:
        model = with_signature(projected(name, (TABLES | EXAMPLES)[kind]), name)
        assert levels(project, model) == ["note" if kind in TABLES else "warning"], name


@pytest.mark.parametrize("kind", [*TABLES, *EXAMPLES])
def test_a_folded_branch_is_judged_by_its_result(project, kind):
    result = (TABLES | EXAMPLES)[kind] @ np.random.default_rng(1).normal(size=(8, 8)) + np.arange(8) % 3
    for name in NAMES:
        model = with_tensors(parse("g (float[1,16,8] x) => (float[] y) { y = Add(x, p) }", ir_version=10), p=result)
        model.graph.value_info.add(name="p").metadata_props.append(
            onnx.StringStringEntryProto(key="pkg.onnxscript.optimizer.folded_from", value=str([name, "w"]))
        )
        assert levels(project, with_signature(model, name)) == ["note" if kind in TABLES else "warning"], name


@pytest.mark.parametrize(
    ("values", "join", "expected"),
    [
        (EXAMPLES["noise"], "Concat<axis = -1>", ["warning"]),
        (EXAMPLES["noise"], "Concat<axis = 1>", []),  # A learned prompt.
        (EXAMPLES["noise"], "Add", []),  # Learned positions.
        (EXAMPLES["noise"] / 50, "Concat<axis = -1>", []),
        (SINES, "Concat<axis = -1>", []),
    ],
)
def test_an_unmarked_initializer_needs_both_the_values_and_the_use_of_an_input(project, values, join, expected):
    assert levels(project, projected("occupancy_grid", values, join)) == expected


@pytest.mark.parametrize(
    ("join", "expected"), [("Concat<axis = 1>", ["warning"]), ("Add", ["warning"]), ("MatMul", [])]
)
def test_a_baked_map_that_is_convolved(project, join, expected):
    model = parse(f"g (float[1,4,8,8] x) => (float[] y) {{ p = Conv(anchor_map, w)  y = {join}(x, p) }}")
    with_tensors(model, anchor_map=np.random.default_rng(2).random((1, 2, 8, 8)), w=RANDOM.normal(size=(4, 2, 1, 1)))
    assert levels(project, model) == expected
