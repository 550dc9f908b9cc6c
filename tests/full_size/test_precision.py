"""Real models that break in float16 or when quantized get a warning, and what `precision` lists mends them."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
import numpy as np
import onnx
import onnxruntime
import pytest
from onnxruntime import quantization
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

import onnxlint

pytestmark = pytest.mark.usefixtures("python_project")

HERE = Path(__file__).parent
NUMERIC_RULES = "float16-overflow,nan-hazard,lossy-cast,double-activation,quantization-range"
SENTENCES = ("The quick brown fox jumps over the lazy dog.", "Rivers carry sand from the hills to the sea.")


def exported(script, architecture):
    path = Path(os.environ["ONNXLINT_FULL_SIZE"]) / f"{architecture}-torchscript.onnx"
    if not path.exists():
        partial = path.with_suffix(".partial.onnx")
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, HERE / script, architecture, "torchscript", partial], check=True)
        partial.rename(path)
    return path


def token_ids(repository):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(huggingface_hub.hf_hub_download(repository, "tokenizer.json"))
    tokenizer.no_padding()
    return [np.array([tokenizer.encode(sentence).ids]) for sentence in SENTENCES]


@dataclass
class Subject:
    path: Path
    feeds: list  # One to measure on, and another to judge by.
    breaking_feed: dict | None = None  # If the first does not break it.
    breaks_before: str | None = None  # A value after which that run can stop.


def language_model(architecture, repository):
    feeds = [{"ids": ids, "mask": np.ones_like(ids)} for ids in token_ids(repository)]
    return Subject(exported("language_exports.py", architecture), feeds)


def kokoro():
    # The voices are not at hand, so the style is drawn. The ids are the phonemes of "hello" and "world".
    style = np.random.default_rng(0).normal(0, 0.1, (1, 256)).astype(np.float32)
    words = ([0, 50, 83, 54, 156, 57, 135, 0], [0, 65, 156, 87, 158, 54, 46, 0])
    feeds = [{"input_ids": np.array([ids]), "style": style, "speed": np.ones(1, np.float32)} for ids in words]
    path = Path(huggingface_hub.hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"))
    long_text = feeds[0] | {"input_ids": np.array([[0, *[*words[0][1:-1], 16, *words[1][1:-1], 16] * 20, 0]])}
    return Subject(path, feeds, long_text, "/decoder/decoder/generator/Atan_output_0")


SUBJECTS = {
    "smollm": lambda: language_model("smollm", "HuggingFaceTB/SmolLM2-135M-Instruct"),
    "t5": lambda: language_model("t5", "google/flan-t5-small"),
    "kokoro": kokoro,
}


def converted(path, kept=()):
    model = OnnxModel(convert_float_to_float16(onnx.load(path), keep_io_types=True, node_block_list=list(kept)))
    # The converter leaves a cast to float16 and back between any two nodes that it keeps.
    model.topological_sort()
    model.remove_cascaded_cast_nodes()
    return model.model


def cut_after(model, name):
    del model.graph.output[:]
    model.graph.output.append(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT16, None))
    OnnxModel(model).prune_graph()


def without_fusions():
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return options


def run_storing_every_result(model, feed):
    """The CPU provider computes runs of float16 nodes in float32, unless each result has to pass through a copy."""
    stored = onnx.ModelProto()
    stored.CopyFrom(model)
    del stored.graph.node[:], stored.graph.output[:]
    for node in model.graph.node:
        made = stored.graph.node.add()
        made.CopyFrom(node)
        for index, name in enumerate(node.output):
            if name and node.op_type != "Constant":
                made.output[index] = f"{name}#made"
                stored.graph.node.append(onnx.helper.make_node("Identity", [f"{name}#made"], [f"{name}#held"]))
                stored.graph.node.append(onnx.helper.make_node("Identity", [f"{name}#held"], [name]))
                stored.graph.output.add(name=name)
    session = onnxruntime.InferenceSession(stored.SerializeToString(), without_fusions())
    return dict(zip((each.name for each in stored.graph.output), session.run(None, feed), strict=True))


def first_to_break(model, values):
    """The first node whose result is NaN or infinite, and is no mask."""

    def is_broken(array):
        return array.dtype.kind == "f" and bool((np.isnan(array) | np.isposinf(array)).any())

    return next(node for node in model.graph.node if node.output[0] in values and is_broken(values[node.output[0]]))


def multiply_accumulates(model, values):
    """By node, from the shapes of a run."""
    shapes = {tensor.name: tuple(tensor.dims) for tensor in model.graph.initializer}
    shapes |= {name: array.shape for name, array in values.items()}
    counts = {}
    for node in model.graph.node:
        data, weights = (shapes.get(name, ()) for name in [*node.input, "", ""][:2])
        size = np.prod(shapes.get(node.output[0], ()))
        if node.op_type in ("MatMul", "Gemm"):
            counts[node.name] = size * (data[-1] if data else weights[-2])
        elif node.op_type == "Conv":
            counts[node.name] = size * np.prod(weights[1:])
        elif node.op_type == "ConvTranspose":
            counts[node.name] = np.prod(data) * np.prod(weights[1:])
        elif node.op_type == "LSTM":
            counts[node.name] = size * 4 * (data[-1] + shapes[node.output[0]][-1])
    return counts


def cosine(a, b):
    a, b = a.astype(np.float64).ravel(), b.astype(np.float64).ravel()
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def warnings_on(project, name, *arguments):
    findings = project.check(name, "--select", NUMERIC_RULES, "--time-limit=0", *arguments).findings
    return [finding for finding in findings if finding["severity"] == "warning"]


def nodes_named_by(finding):
    yield finding["location"]["node"]
    for note in finding["notes"]:
        for name in re.findall("`([^`]+)`", note) if note.startswith("the same goes for") else ():
            run = re.fullmatch(r"(.*)\{(\d+)\.\.(\d+)\}(.*)", name)
            yield from (f"{run[1]}{n}{run[4]}" for n in range(int(run[2]), int(run[3]) + 1)) if run else [name]


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_model_that_breaks_in_float16_gets_a_warning_where_it_does(project, name):
    subject = SUBJECTS[name]()
    half = converted(subject.path)
    project.write("half.onnx", half.SerializeToString())
    unmeasured = warnings_on(project, "half.onnx")
    if subject.breaks_before:
        cut_after(half, subject.breaks_before)
    path = project.write("half.onnx", half.SerializeToString())
    feed = subject.breaking_feed or subject.feeds[0]
    culprit = first_to_break(half, run_storing_every_result(half, feed))
    print(*(each["message"] for each in unmeasured), sep="\n")
    print(f"{name} first breaks at {culprit.name}")

    # The file alone shows where the form that fails is, though not in which of those layers it does so first.
    assert culprit.name in {node for each in unmeasured for node in nodes_named_by(each)}
    plan = project.run("precision", "--format=json", "--time-limit=0", str(subject.path))
    assert culprit.name in json.loads(plan.out)["keep_float32"]
    measured = warnings_on(project, "half.onnx", "--measured", str(onnxlint.measure(path, feed)))
    print(*(each["message"] for each in measured), sep="\n")
    assert culprit.name in [each["location"]["node"] for each in measured]


# T5's hidden states pass 65504 themselves, which only a measurement shows.
@pytest.mark.parametrize(
    ("name", "measures"), [*((name, True) for name in SUBJECTS), ("smollm", False), ("kokoro", False)]
)
def test_the_nodes_that_precision_lists_mend_the_model(project, name, measures):
    subject = SUBJECTS[name]()
    options = []
    if measures:
        options = ["--measured", str(onnxlint.measure(subject.path, subject.feeds[0], project.folder / "ranges.json"))]
    plan = project.run("precision", "--format=json", "--time-limit=0", *options, str(subject.path))
    kept = set(json.loads(plan.out)["keep_float32"])
    mixed = converted(subject.path, kept)
    values = run_storing_every_result(mixed, subject.feeds[1])

    result = values[mixed.graph.output[0].name]
    # Kokoro's phases magnify any rounding, so that fusions alone would take the float32 result far from itself.
    expected = onnxruntime.InferenceSession(subject.path, without_fusions()).run(None, subject.feeds[1])[0]
    counts = multiply_accumulates(mixed, values)
    share = sum(count for node, count in counts.items() if node in kept) / sum(counts.values())
    print(f"{name}: {len(kept)} nodes and {share:.1%} of the work kept, cosine {cosine(result, expected):.5f}")
    assert np.isfinite(result).all()
    assert cosine(result, expected) >= 0.999
    assert share <= 0.1


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, feeds):
        self.feeds = iter(feeds)

    def get_next(self):
        return next(self.feeds, None)


def test_minilm_that_is_calibrated_with_padding_gets_a_warning(project):
    repository = "Xenova/all-MiniLM-L6-v2"
    padded = [np.pad(ids, ((0, 0), (0, 4))) for ids in token_ids(repository)]
    feeds = [{"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0} for ids in padded]
    model = onnx.load(huggingface_hub.hf_hub_download(repository, "onnx/model.onnx"))
    quantization.quantize_static(model, project.folder / "int8.onnx", Calibration(feeds))
    warnings = warnings_on(project, "int8.onnx")
    print(*(each["message"] for each in warnings), sep="\n")
    assert any(each["rule"] == "quantization-range" and "Softmax" in each["help"] for each in warnings)


def test_resnet_gets_no_warning_in_float16_or_quantized(project):
    path = exported("exports.py", "resnet")
    project.write("half.onnx", converted(path).SerializeToString())
    assert not warnings_on(project, "half.onnx")

    random = np.random.default_rng(0)
    blocks = [random.normal(size=(1, 3, 8, 8)).astype(np.float32).repeat(12, 2).repeat(12, 3) for _ in range(2)]
    for form in quantization.QuantFormat:
        feeds = Calibration({"pixels": image} for image in blocks)
        quantization.quantize_static(path, project.folder / "int8.onnx", feeds, form, per_channel=True)
        assert not warnings_on(project, "int8.onnx")
