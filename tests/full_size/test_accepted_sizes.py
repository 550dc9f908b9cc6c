"""The sizes that are stated for real exports are those at which ONNX Runtime runs them."""

import json
import os
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
import transformers
from exports import Wrapped
from stated_sizes import is_accepted
from torch import nn
from torch.nn import functional

SMALL = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
IMAGE = {2: "height", 3: "width"}


def plain(forward, *layers):
    return Wrapped(nn.ModuleList(layers), lambda layers, x: forward(x, *layers))


def feature_pyramid():
    def forward(x, first, second):
        middle = first(x)
        return middle + functional.interpolate(second(middle), scale_factor=2.0)

    return plain(forward, nn.Conv2d(3, 2, 3, 4, 1), nn.Conv2d(2, 2, 3, 2, 1)), torch.zeros(2, 3, 32, 48), IMAGE


def windows():
    def forward(x):
        batch, channels, height, width = x.shape
        return (
            x.view(batch, channels, height // 7, 7, width // 7, 7).permute(0, 2, 4, 1, 3, 5).reshape(-1, channels, 49)
        )

    return plain(forward), torch.zeros(2, 3, 28, 35), IMAGE


def unshuffle():
    layers = nn.Sequential(nn.ReflectionPad2d(4), nn.PixelUnshuffle(4))
    return plain(lambda x, layers: layers(x), layers), torch.zeros(2, 3, 16, 24), IMAGE


def flattened_head():
    layers = nn.Sequential(
        nn.Conv2d(3, 2, 5),
        nn.MaxPool2d(3, 2),
        nn.Conv2d(2, 2, 2),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(2, 2),
    )
    return plain(lambda x, layers: layers(x), layers), torch.zeros(2, 3, 16, 24), IMAGE


def spectrum():
    def forward(x):
        if torch.jit.is_tracing():
            return torch.stft(x, 32, 8, window=torch.ones(32), return_complex=False)
        return torch.view_as_real(torch.stft(x, 32, 8, window=torch.ones(32), return_complex=True))

    return plain(forward), torch.zeros(2, 64), {1: "samples"}


def text(model):
    return Wrapped(model, lambda model, ids: model(ids, torch.ones_like(ids))[0]), torch.full((2, 9), 5), {1: "seq"}


def bert():
    return text(transformers.BertModel(transformers.BertConfig(vocab_size=9, max_position_embeddings=40, **SMALL)))


def gpt2():
    model = transformers.GPT2Model(transformers.GPT2Config(vocab_size=9, n_positions=40, n_embd=8, n_layer=1, n_head=2))
    module = Wrapped(model, lambda model, ids: model(ids, attention_mask=torch.ones_like(ids), use_cache=False)[0])
    return module, torch.full((2, 9), 5), {1: "seq"}


def wav2vec2():
    convolutions = {"conv_dim": (4, 4, 4), "conv_kernel": (10, 3, 3), "conv_stride": (5, 2, 2)}
    config = transformers.Wav2Vec2Config(
        num_conv_pos_embeddings=4, num_conv_pos_embedding_groups=2, **convolutions, **SMALL
    )
    return (
        Wrapped(transformers.Wav2Vec2Model(config), lambda model, x: model(x)[0]),
        torch.zeros(2, 200),
        {1: "samples"},
    )


def exported(build, exporter):
    module, example, axes = build()
    path = Path(os.environ["ONNXLINT_FULL_SIZE"]) / f"sizes-{build.__name__}-{exporter}.onnx"
    if not path.exists():
        if exporter == "dynamo":
            options = {"dynamo": True, "dynamic_shapes": ((axes,),), "external_data": False}
        else:
            options = {"dynamo": False, "dynamic_axes": {"x": axes}, "opset_version": 17}
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.onnx.export(module.eval(), (example,), path, input_names=["x"], **options)
    return path, example.numpy(), axes


@pytest.mark.parametrize("exporter", ["torchscript", "dynamo"])
@pytest.mark.parametrize("build", [feature_pyramid, windows, unshuffle, flattened_head, spectrum, bert, gpt2, wav2vec2])
def test_the_stated_sizes_are_those_that_run(build, exporter, project):
    path, example, axes = exported(build, exporter)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options)

    def runs(axis, size):
        shape = [size if index == axis else old for index, old in enumerate(example.shape)]
        try:
            return session.run(None, {"x": np.full(shape, example.flat[0])})[0].size > 0
        except Exception:
            return False

    stated = json.loads(project.run("inspect", "--format=json", str(path)).out)["dimensions"]
    for axis, dimension in zip(axes, stated, strict=True):
        sizes = range(1, 90)
        assert [size for size in sizes if is_accepted(dimension, size)] == [size for size in sizes if runs(axis, size)]
