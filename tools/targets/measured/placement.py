"""Where a provider put the nodes of a model, some of which ONNX Runtime's optimizer has replaced by then."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime
from targets.measured.runtimes import Outcome
from targets.measured.values import Origin, Value, nodes_of


def offered_graph(path: Path) -> onnx.GraphProto:
    """As the providers get it."""
    settings = onnxruntime.SessionOptions()
    settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    settings.log_severity_level = 4
    with tempfile.TemporaryDirectory() as folder:
        settings.optimized_model_filepath = str(Path(folder, "offered.onnx"))
        try:
            onnxruntime.InferenceSession(path, settings, providers=["CPUExecutionProvider"])
        except Exception:  # Only the provider can load it. ONNX Runtime's errors share no narrower base.
            return onnx.load(path).graph
        return onnx.load(settings.optimized_model_filepath).graph


def is_on_cpu(path: Path, outcome: Outcome) -> list[tuple[onnx.NodeProto, bool]]:
    """For each node of the main graph that works on the inputs' data."""
    graph = onnx.load(path).graph
    values: dict[str, Value] = {}
    list(nodes_of(graph, values))
    nodes = [node for node in graph.node if any(values[name].origin == Origin.DATA for name in node.output if name)]
    names = {each.split(" ", 1)[1] for each in outcome.on_cpu}
    if len(nodes) == 1 or not names:
        return [(node, bool(names)) for node in nodes]
    offered = offered_graph(path).node
    kept = names | {node.name for node in offered}
    writer = {name: node.name for node in offered for name in node.output}
    reader: dict[str, str] = {}
    placed = []
    for node in reversed(nodes):
        # A node that was fused or removed is where its result is computed, or else where that is first read.
        result = next(filter(None, node.output))
        heir = node.name if node.name in kept else writer.get(result) or reader.get(result, "")
        reader |= dict.fromkeys(node.input, heir)
        placed.append((node, heir in names))
    return placed
