"""Mistakes that people make in PyTorch, each planted by editing the source of one function."""

import contextlib
import importlib
import inspect
import sys
import textwrap
from dataclasses import dataclass, replace

from full_size.architectures import ARCHITECTURES


@dataclass(frozen=True)
class Edit:
    function: str  # `module:name` or `module:Class.method`.
    old: str
    new: str

    @contextlib.contextmanager
    def __call__(self, recipe):
        module, path = self.function.split(":")
        function = importlib.import_module(module)
        for name in path.split("."):
            function = getattr(function, name)
        function = inspect.unwrap(function)
        source = textwrap.dedent(inspect.getsource(function))
        assert self.old in source, f"{self.function} no longer has {self.old!r}"
        edited = "from __future__ import annotations\n" + source[source.index("def ") :].replace(self.old, self.new)
        scope = {}
        exec(edited, vars(sys.modules[function.__module__]), scope)
        original, function.__code__ = function.__code__, scope[function.__name__].__code__
        try:
            yield recipe
        finally:
            function.__code__ = original


@dataclass(frozen=True)
class Renamed:
    """Gives an axis another's name."""

    old: str
    new: str

    @contextlib.contextmanager
    def __call__(self, recipe):
        def rename(axes):
            return {axis: self.new if name == self.old else name for axis, name in axes.items()}

        yield replace(recipe, inputs={name: (data, rename(axes)) for name, (data, axes) in recipe.inputs.items()})


def model(kind, function):
    return f"transformers.models.{kind}.modeling_{kind}:{function}"


def own(function):
    return f"full_size.architectures:{function}"


ATTENTION = "transformers.integrations.sdpa_attention:sdpa_attention_forward"
CAUSAL = "transformers.masking_utils:causal_mask_function"
PRESENT = "for layer in cache.layers for tensor in (layer.keys, layer.values)"
LOGITS = "model(data).logits"
MIXED = ("batch-mixing", "scrambled-axes")
NO_TRANSPOSE = Edit(ATTENTION, "attn_output.transpose(1, 2).contiguous()", "attn_output.contiguous()")
OFF_BY_ONE = Edit(CAUSAL, "kv_idx <= q_idx", "kv_idx <= q_idx + 1")
NO_CAUSAL_MASK = Edit(CAUSAL, "kv_idx <= q_idx", "kv_idx + q_idx >= 0")
MASK_AS_NUMBERS = Edit(ATTENTION, "attn_mask=attention_mask", "attn_mask=attention_mask.float()")
KEYS_FIRST = Edit(
    own("decode"), PRESENT, "for part in ('keys', 'values') for tensor in [getattr(x, part) for x in cache.layers]"
)
ONLY_NEW = Edit(own("decode"), "*(tensor for", "*(tensor[:, :, past[0].shape[2] :] for")

# Name: (architecture, mistake, the rules that may report it).
FAULTS = {
    "softmax-over-batch": ("convnext", Edit(own("logits_of"), LOGITS, LOGITS + ".softmax(0)"), MIXED),
    "standardized-batch": ("resnet", Edit(own("call"), "(data)\n", "((data - data.mean()) / data.std())\n"), MIXED),
    "scaled-by-loudest": ("wav2vec2", Edit(own("logits_of"), LOGITS, "model(data / data.abs().max()).logits"), MIXED),
    "normalized-over-batch": ("mpnet", Edit(own("embed_sentences"), "dim=1", "dim=0"), MIXED),
    "lstm-not-batch-first": (
        "tagger",
        Edit(
            own("Tagger.forward"),
            "self.lstm(self.embedding(ids))[0]",
            "self.lstm(self.embedding(ids).transpose(0, 1))[0].transpose(0, 1)",
        ),
        MIXED,
    ),
    "attention-not-batch-first": (
        "vision-transformer",
        Edit(
            "torchvision.models.vision_transformer:EncoderBlock.forward",
            "self.self_attention(x, x, x, need_weights=False)",
            "self.self_attention(*[x.transpose(0, 1)] * 3)[0].transpose(0, 1), None",
        ),
        MIXED,
    ),
    "flipped-batch": ("shufflenet", Edit(own("call"), "model(data)", "model(data) + model(data.flip(0))"), MIXED),
    "first-sample-for-all": ("vit", Edit(own("logits_of"), LOGITS, "model(data - data[0]).logits"), MIXED),
    "heads-joined-by-view": ("bert", NO_TRANSPOSE, MIXED),
    "fixed-heads-joined-by-view": ("vit", NO_TRANSPOSE, MIXED),
    "heads-split-by-view": (
        "llama",
        Edit(
            model("llama", "LlamaAttention.forward"),
            "q_proj(hidden_states).view(hidden_shape).transpose(1, 2)",
            "q_proj(hidden_states).view(input_shape[0], -1, input_shape[1], self.head_dim)",
        ),
        MIXED,
    ),
    "patches-by-view": (
        "vit",
        Edit(
            model("vit", "ViTPatchEmbeddings.forward"),
            "self.projection(pixel_values).flatten(2).transpose(1, 2)",
            "self.projection(pixel_values).reshape(pixel_values.shape[0], -1, 16)",
        ),
        MIXED,
    ),
    "channels-last-by-view": (
        "convnext",
        Edit(
            model("convnext", "ConvNextLayer.forward"),
            "features.permute(0, 2, 3, 1)",
            "features.reshape(features.shape[0], *features.shape[2:], -1)",
        ),
        MIXED,
    ),
    "loop-over-images": (
        "shufflenet",
        Edit(own("call"), "model(data)", "torch.cat([model(data[i : i + 1]) for i in range(3)])"),
        ("unrolled-loop",),
    ),
    "loop-over-tokens": (
        "tagger",
        Edit(
            own("Tagger.forward"),
            "self.embedding(ids)",
            "torch.stack([self.embedding(ids[:, i]) for i in range(5)], 1)",
        ),
        ("unrolled-loop",),
    ),
    "keys-before-values": ("gpt-neox", KEYS_FIRST, ("broken-cache",)),
    "only-new-entries": ("opt", ONLY_NEW, ("broken-cache",)),
    "cache-handed-back": (
        "llama",
        Edit(own("decode"), f"*(tensor {PRESENT})", "*(tensor.clone() for tensor in past)"),
        ("broken-cache",),
    ),
    "angles-from-zero": (
        "llama",
        Edit(model("llama", "LlamaModel.forward"), " + past_seen_tokens", ""),
        ("broken-cache",),
    ),
    "positions-from-zero": (
        "gpt2",
        Edit(model("gpt2", "GPT2Model.forward"), " + past_seen_tokens", ""),
        ("broken-cache",),
    ),
    "sees-next-token": ("mistral", OFF_BY_ONE, ("missing-causal-mask",)),
    "sees-next-token-with-alibi": ("bloom", OFF_BY_ONE, ("missing-causal-mask",)),
    "sees-all-tokens": ("gpt2", NO_CAUSAL_MASK, ("missing-causal-mask",)),
    "mask-added-as-numbers": ("distilbert", MASK_AS_NUMBERS, ("ignored-mask",)),
    "mask-inverted": (
        "roberta",
        Edit(own("classify_text"), "attention_mask=mask", "attention_mask=1 - mask"),
        ("ignored-mask",),
    ),
    "mean-over-padding": ("mpnet", Edit(own("embed_sentences"), "(hidden * weights)", "hidden"), ("ignored-mask",)),
    "mask-only-in-pooling": ("mpnet", Edit(own("embed_sentences"), ", attention_mask=mask", ""), ("ignored-mask",)),
    "decoder-mask-of-ones": (
        "llama",
        Edit(own("decode"), "attention_mask=mask", "attention_mask=torch.ones_like(mask)"),
        ("ignored-mask",),
    ),
    "cross-attention-unmasked": (
        "bart",
        Edit(
            model("bart", "BartModel.forward"), "encoder_attention_mask=attention_mask", "encoder_attention_mask=None"
        ),
        ("ignored-mask",),
    ),
    "past-called-sequence": ("gpt2", Renamed("past", "sequence"), ("conflated-dimension",)),
    "total-called-sequence": ("opt", Renamed("total", "sequence"), ("conflated-dimension",)),
    "targets-called-sequence": ("t5", Renamed("targets", "sequence"), ("conflated-dimension",)),
}


@contextlib.contextmanager
def faulty(name):
    """The recipe of a fault. Export it inside the block."""
    architecture, mistake, _ = FAULTS[name]
    with mistake(ARCHITECTURES[architecture]()) as recipe:
        yield recipe
