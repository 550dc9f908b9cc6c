"""What is called accepted runs in ONNX Runtime, and what is called refused fails."""

import json
import os
import random

import numpy as np
import onnxruntime
import pytest
from networks import Network
from stated_sizes import is_accepted

FIRST_SEED = int(os.environ.get("ONNXLINT_FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("ONNXLINT_NETWORK_SEEDS", "60")))


def outcomes(model):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def outcome(size):
        try:
            (result,) = session.run(None, {"x": np.ones((1, 1, size), np.float32)})
        except Exception:
            return "fails"
        return "runs" if result.size else "empty"

    return outcome


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stated_sizes_are_those_that_run(project, seed):
    model = Network(seed).model()
    project.write("m.onnx", model.SerializeToString())
    outcome = outcomes(model)
    (dimension,) = json.loads(project.run("inspect", "--format=json", "m.onnx").out)["dimensions"]
    bounds = [dimension.get("min", 1), dimension.get("max", 1000 * dimension.get("step", 1))]
    sizes = sorted({*range(1, 100), *(size for bound in bounds for size in range(max(bound - 13, 1), bound + 14))})
    results = {size: outcome(size) for size in sizes}

    # A pool that is larger than its input can leave nothing, which counts as refused.
    assert [size for size in sizes if is_accepted(dimension, size) != (results[size] == "runs")] == [], dimension

    # By the specification it runs at no size. ONNX Runtime lets a pool overhang its input, and so may take a tiny one.
    if project.check("m.onnx", "--fail-on=error").code == 1:
        assert "max" in dimension
        return
    edges = [size for size in sizes if results[size] != results.get(size + 1, results[size])]
    for edge in random.Random(seed).sample(edges, min(len(edges), 2)):
        for size in (edge, edge + 1):
            findings = project.check("m.onnx", f"--dim=n={size}").findings
            errors = [finding["message"] for finding in findings if finding["severity"] == "error"]
            assert bool(errors) == (results[size] == "fails"), (size, errors)
