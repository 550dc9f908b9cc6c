"""No value that a model really computes lies outside the range that the analysis gives it."""

import json
import math
import os

import numpy as np
import onnx
import onnxruntime
import pytest
from oracle.cases import conformance_cases
from random_graphs import random_case

SEEDS = int(os.environ.get("ONNXLINT_RANGE_SEEDS", "200"))


def ranges_of(project, model):
    project.write("model.onnx", model.SerializeToString())
    graph = json.loads(project.run("dump", "--ranges", "--format", "json", "model.onnx").out)["graphs"][0]
    values = [value for node in graph["nodes"] for value in node["outputs"] if value]
    return {value["name"]: value["range"] for value in values}


def violation(array, stated):
    """Runtimes round a last digit either way, so a sigmoid may give 1.0000001."""
    slack = 2 * float(np.finfo(array.dtype).eps) if array.dtype.kind == "f" else 0
    numbers = array.astype(np.float64).ravel()
    if np.isnan(numbers).any() and not stated["nan"]:
        return "NaN"
    if np.isinf(numbers).any() and not stated["infinite"]:
        return "infinity"
    low = -math.inf if stated["min"] is None else stated["min"] - slack * max(1, abs(stated["min"]))
    high = math.inf if stated["max"] is None else stated["max"] + slack * max(1, abs(stated["max"]))
    outside = numbers[(numbers < low) | (numbers > high)]
    return outside[0] if outside.size else None


def is_numeric(value):
    return isinstance(value, np.ndarray) and value.dtype.kind in "fiub" and value.dtype.isbuiltin == 1


def is_bounded(stated):
    return stated["min"] is not None and stated["max"] is not None and stated["max"] - stated["min"] < 1e6


def with_inputs_stored(case):
    """Constants give each operator narrow ranges to work on, which tests far more than inputs that may be anything."""
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    stored = {name: value for name, value in case.inputs.items() if isinstance(value, np.ndarray)}
    kept = [each for each in model.graph.input if each.name not in stored]
    if model.ir_version >= 4:
        del model.graph.input[:]
        model.graph.input.extend(kept)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in stored.items())
    return model


@pytest.mark.unsanitized
def test_the_recorded_outputs_of_the_conformance_models_lie_in_their_ranges(project):
    wrong, bounded = [], 0
    for case in conformance_cases():
        outputs = {name: value for name, value in case.outputs.items() if is_numeric(value)}
        ranges = ranges_of(project, with_inputs_stored(case)) if outputs else {}
        for name in outputs.keys() & ranges.keys():
            bounded += is_bounded(ranges[name])
            if (found := violation(outputs[name], ranges[name])) is not None:
                wrong.append(f"{case.name}: {name} holds {found}, outside {ranges[name]}")
    assert not wrong, "\n".join(wrong)
    assert bounded > 1000


def run_with_every_value(model, feeds):
    exposed = onnx.ModelProto()
    exposed.CopyFrom(model)
    del exposed.graph.output[:]
    names = [node.output[0] for node in model.graph.node]
    exposed.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(exposed.SerializeToString(), options)
    return [dict(zip(names, session.run(names, feed), strict=True)) for feed in feeds]


def defined_values(model, values):
    """Up to the first `ReduceMax` of a NaN, at which ONNX Runtime forgets elements and so finds no maximum."""
    for node in model.graph.node:
        if node.op_type == "ReduceMax" and np.isnan(values.get(node.input[0], 0)).any():
            return
        yield node.output[0], node.op_type, values[node.output[0]]


@pytest.mark.unsanitized
def test_every_value_of_generated_graphs_lies_in_its_range(project):
    wrong, bounded, total = [], 0, 0
    for seed in range(SEEDS):
        model, (low, high), feeds = random_case(seed)
        contract = f"ranges = {{ x = {{ min = {low}, max = {high} }} }}"
        project.write(".onnxlint.toml", f'[[model]]\npath = "model.onnx"\n{contract}\n')
        ranges = ranges_of(project, model)
        total += len(ranges)
        bounded += sum(map(is_bounded, ranges.values()))
        found = [
            f"seed {seed}: {name} = {op_type} holds {outside}, outside {ranges[name]}"
            for values in run_with_every_value(model, feeds)
            for name, op_type, array in defined_values(model, values)
            if (outside := violation(array, ranges[name])) is not None
        ]
        wrong += found[:1]
    assert not wrong, "\n".join(wrong)
    assert bounded > 0.4 * total
