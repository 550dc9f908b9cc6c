"""The rules about axes, on exports of many architectures, with and without planted faults."""

import json

import onnx
import onnxruntime as ort
import pytest
import torch
from full_size.architectures import ARCHITECTURES
from full_size.exports import export
from full_size.planted_faults import FAULTS, faulty
from full_size.slips import MODULES, SLIPS
from onnxruntime.transformers.optimizer import optimize_model

EXPORTERS = ("torchscript", "dynamo")
RULES = "batch-mixing,scrambled-axes,unrolled-loop,broken-cache,missing-causal-mask,ignored-mask,conflated-dimension"


def warned(project, path):
    findings = project.check("--isolated", "--select", RULES, path).findings
    return {finding["rule"] for finding in findings if finding["severity"] != "note"}


def with_optimized(path):
    """The export, and what ONNX Runtime's two optimizers make of it."""
    extended, fused = path.with_suffix(".extended.onnx"), path.with_suffix(".fused.onnx")
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(extended)
    ort.InferenceSession(path, options)
    if any(node.op_type == "LSTM" for node in onnx.load(path).graph.node):
        return path, extended  # The optimizer for transformers fails on an LSTM's empty input.
    optimize_model(str(path), num_heads=2, hidden_size=16, opt_level=0).save_model_to_file(str(fused))
    return path, extended, fused


def test_sound_architectures_are_quiet_and_proved_independent(project):
    recipes = ARCHITECTURES | {module.__name__: lambda module=module: module(None) for module in MODULES}
    unproved, count = [], 0
    for name, recipe in recipes.items():
        for exporter in EXPORTERS:
            exported = project.folder / f"{name}-{exporter}.onnx"
            export(recipe(), exporter, exported)
            for path in with_optimized(exported):
                assert not warned(project, path), path.name
                verdict = json.loads(project.run("inspect", "--format", "json", path).out)["batching"]
                assert verdict != "mixed", path.name
                unproved += [path.name] * (verdict != "independent")
                count += 1
    print(f"{count - len(unproved)} of {count} are proved independent; not {unproved}")
    assert len(unproved) <= count / 10


def export_fault(name, exporter, path):
    if name in SLIPS:
        export(SLIPS[name][0](name), exporter, path)
    else:
        with faulty(name) as recipe:
            export(recipe, exporter, path)


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_planted_faults_are_found(project, exporter):
    faults, missed, refused = FAULTS | SLIPS, [], []
    for name, (*_, rules) in faults.items():
        path = project.folder / f"{name}.onnx"
        try:
            export_fault(name, exporter, path)
        except torch.onnx.OnnxExporterError:  # Dynamo does not trace a loop over a free axis.
            refused.append(name)
            continue
        missed += [name] * warned(project, path).isdisjoint(rules)
    count = len(faults) - len(refused)
    print(f"{count - len(missed)} of {count} faults are found; not {missed}. The exporter refuses {refused}")
    assert len(refused) <= len(faults) / 10
    assert len(missed) <= count / 10
