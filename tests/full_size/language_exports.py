"""Exports the language models whose activations leave float16, with their published weights."""

import sys

import torch
import transformers
from exports import Wrapped


def smollm():
    model = transformers.AutoModelForCausalLM.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", dtype="float32")
    return Wrapped(model, lambda model, ids, mask: model(ids, attention_mask=mask, use_cache=False).logits)


def t5_encoder():
    model = transformers.T5EncoderModel.from_pretrained("google/flan-t5-small", dtype="float32")
    return Wrapped(model, lambda model, ids, mask: model(ids, attention_mask=mask).last_hidden_state)


def export(architecture, exporter, path):
    module = {"smollm": smollm, "t5": t5_encoder}[architecture]().eval()
    examples = (torch.ones(2, 5, dtype=torch.long), torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]))
    axes = {0: "batch", 1: "seq"}
    if exporter == "dynamo":
        options = {"dynamo": True, "dynamic_shapes": ((axes, axes),), "external_data": False}
    else:
        options = {"dynamo": False, "dynamic_axes": dict.fromkeys(("ids", "mask", "result"), axes), "opset_version": 17}
    with torch.no_grad():
        torch.onnx.export(module, examples, path, input_names=["ids", "mask"], output_names=["result"], **options)


if __name__ == "__main__":
    export(*sys.argv[1:])
