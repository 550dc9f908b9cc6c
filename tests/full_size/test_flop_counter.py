"""Multiply-accumulates agree with PyTorch's FLOP counter, which watches the module run. The weights are random."""

import json
import os
from pathlib import Path

import pytest
import torch
import transformers
from exports import Wrapped
from torch.utils.flop_counter import FlopCounterMode

# The counter does not see into the fused attention of the CPU.
EAGER = {"attn_implementation": "eager"}


def resnet():
    model = transformers.ResNetForImageClassification(transformers.ResNetConfig(num_labels=1000))
    return Wrapped(model, lambda model, pixels: model(pixels).logits)


def bert():
    model = transformers.BertModel(transformers.BertConfig(**EAGER))
    return Wrapped(model, lambda model, ids: model(ids, torch.ones_like(ids), return_dict=False)[:2])


def gpt2():
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(**EAGER))
    return Wrapped(model, lambda model, ids: model(ids, attention_mask=torch.ones_like(ids), use_cache=False).logits)


def image(batch, height, width):
    return torch.zeros(batch, 3, height, width)


def tokens(batch, seq):
    return torch.ones(batch, seq, dtype=torch.long)


TEXT = (tokens, {0: "batch", 1: "seq"}, [(1, 128), (3, 20)])
# The last sizes are also those of the export's example.
CASES = {
    resnet: (image, {0: "batch", 2: "height", 3: "width"}, [(1, 224, 224), (3, 97, 130)]),
    bert: TEXT,
    gpt2: TEXT,
}


def exported(module, example, axes, exporter, name):
    path = Path(os.environ["ONNXLINT_FULL_SIZE"]) / f"{name}-random-{exporter}.onnx"
    if path.exists():
        return path
    if exporter == "dynamo":
        options = {"dynamo": True, "dynamic_shapes": ((axes,),), "external_data": False}
    else:
        options = {"dynamo": False, "dynamic_axes": {"x": axes}, "opset_version": 17}
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(module, (example,), path.with_suffix(".partial.onnx"), input_names=["x"], **options)
    return path.with_suffix(".partial.onnx").rename(path)


@pytest.mark.parametrize("exporter", ["torchscript", "dynamo"])
@pytest.mark.parametrize("build", CASES)
@torch.no_grad()
def test_macs_are_those_of_the_flop_counter(build, exporter, project, capsys):
    make_input, axes, runs = CASES[build]
    module = build().eval().requires_grad_(False)
    path = exported(module, make_input(*runs[-1]), axes, exporter, build.__name__)

    def cost(*flags):
        return json.loads(project.run("inspect", "--format=json", *flags, str(path)).out)["cost"]

    formulas = cost()
    for run in runs:
        sizes = dict(zip(axes.values(), run, strict=True))
        with FlopCounterMode(display=False) as counter:
            module(make_input(*run))
        theirs = counter.get_total_flops() // 2
        ours = cost(*(f"--dim={name}={size}" for name, size in sizes.items()))
        with capsys.disabled():
            print(f"\n{build.__name__}, {exporter}, {sizes}: onnxlint {ours['macs']:,}, PyTorch {theirs:,}")
        assert ours["uncounted"] == []
        assert ours["macs"] == pytest.approx(theirs, rel=0.01)
        assert eval(formulas["macs"], {}, sizes) == ours["macs"]
        assert eval(formulas["peak_activation_bytes"], {}, sizes) == pytest.approx(
            ours["peak_activation_bytes"], rel=0.01
        )
