"""Exports well-known architectures, with their published weights, through both of PyTorch's exporters."""

import sys
from dataclasses import dataclass

import torch
import transformers


@dataclass
class Recipe:
    module: torch.nn.Module
    inputs: dict  # Name: (example, {axis: symbol}).
    outputs: dict  # Name: {axis: symbol}.


class Wrapped(torch.nn.Module):
    """Gives a model a `forward` that takes and returns plain tensors."""

    def __init__(self, model, call):
        super().__init__()
        self.model = model
        self.call = call

    def forward(self, *tensors):
        return self.call(self.model, *tensors)


def resnet():
    model = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    return Recipe(
        Wrapped(model, lambda model, pixels: model(pixels).logits),
        {"pixels": (torch.randn(2, 3, 224, 192), {0: "batch", 2: "height", 3: "width"})},
        {"logits": {0: "batch"}},
    )


def bert():
    model = transformers.AutoModel.from_pretrained("google-bert/bert-base-uncased")
    axes = {0: "batch", 1: "seq"}
    return Recipe(
        Wrapped(model, lambda model, *tensors: model(*tensors, return_dict=False)[:2]),
        {name: (torch.ones(2, 9, dtype=torch.long), axes) for name in ("ids", "mask", "segments")},
        {"hidden": axes, "pooled": {0: "batch"}},
    )


def decode_with_cache(model, ids, mask, *past):
    cache = transformers.DynamicCache()
    for layer, (keys, values) in enumerate(zip(past[::2], past[1::2], strict=True)):
        cache.update(keys, values, layer)
    logits = model(input_ids=ids, attention_mask=mask, past_key_values=cache, use_cache=True).logits
    return logits, *(tensor for layer in cache.layers for tensor in (layer.keys, layer.values))


def gpt2():
    model = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    slots = [f"{layer}_{part}" for layer in range(model.config.n_layer) for part in ("key", "value")]
    return Recipe(
        Wrapped(model, decode_with_cache),
        {
            "ids": (torch.ones(2, 3, dtype=torch.long), {0: "batch", 1: "seq"}),
            "mask": (torch.ones(2, 8, dtype=torch.long), {0: "batch", 1: "total"}),
            **{f"past_{slot}": (torch.randn(2, 12, 5, 64), {0: "batch", 2: "past"}) for slot in slots},
        },
        {"logits": {0: "batch", 1: "seq"}, **{f"present_{slot}": {0: "batch", 2: "total"} for slot in slots}},
    )


def transcribe(model, features, ids, mask):
    return model(features, decoder_input_ids=ids, decoder_attention_mask=mask, use_cache=False).logits


def whisper():
    model = transformers.WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
    axes = {0: "batch", 1: "seq"}
    return Recipe(
        Wrapped(model, transcribe),
        {
            "features": (torch.randn(2, 80, 3000), {0: "batch"}),
            **{name: (torch.ones(2, 5, dtype=torch.long), axes) for name in ("ids", "mask")},
        },
        {"logits": axes},
    )


def export(recipe, exporter, path):
    examples = tuple(example for example, _ in recipe.inputs.values())
    input_axes = {name: axes for name, (_, axes) in recipe.inputs.items()}
    if exporter == "dynamo":
        options = {"dynamo": True, "dynamic_shapes": (tuple(input_axes.values()),), "external_data": False}
    else:
        options = {"dynamo": False, "dynamic_axes": input_axes | recipe.outputs, "opset_version": 17}
    names = {"input_names": list(recipe.inputs), "output_names": list(recipe.outputs)}
    with torch.no_grad():
        torch.onnx.export(recipe.module.eval(), examples, path, **names, **options)


if __name__ == "__main__":
    export({"resnet": resnet, "bert": bert, "gpt2": gpt2, "whisper": whisper}[sys.argv[1]](), *sys.argv[2:])
