"""Small configurations of well-known architectures, with random weights."""

from functools import partial

import torch
import torchvision
import transformers
from full_size.exports import Recipe, Wrapped

torch.backends.mha.set_fastpath_enabled(False)  # Its fused operators have no export.

BATCH = {0: "batch"}
TOKENS = {0: "batch", 1: "sequence"}
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
SMALL_PAIR = {
    "d_model": 16,
    **{f"{side}_layers": 1 for side in ("encoder", "decoder")},
    **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
    **{f"{side}_ffn_dim": 24 for side in ("encoder", "decoder")},
}
WORDS = {"vocab_size": 40, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}


def built(head, kind, **settings):
    config = transformers.AutoConfig.for_model(kind, **settings)
    return getattr(transformers, f"AutoModel{head}").from_config(config)


def tokens(length=5):
    return torch.randint(3, 40, (3, length))


def padding(length=5):
    mask = torch.ones(3, length, dtype=torch.long)
    mask[1, -1] = 0
    return mask


def text_inputs():
    return {"input_ids": (tokens(), TOKENS), "attention_mask": (padding(), TOKENS)}


def classify_text(model, ids, mask):
    return model(input_ids=ids, attention_mask=mask).logits


def encoder(kind, **settings):
    model = built("ForSequenceClassification", kind, **SMALL | WORDS | settings)
    return Recipe(Wrapped(model, classify_text), text_inputs(), {"logits": BATCH})


def embed_sentences(model, ids, mask):
    hidden = model(input_ids=ids, attention_mask=mask).last_hidden_state
    weights = mask.unsqueeze(-1).to(hidden.dtype)
    pooled = (hidden * weights).sum(1) / weights.sum(1).clamp(min=1e-9)
    return torch.nn.functional.normalize(pooled, dim=1)


def sentence_encoder(kind):
    return Recipe(Wrapped(built("", kind, **SMALL | WORDS), embed_sentences), text_inputs(), {"vector": BATCH})


def decode(model, ids, mask, *past):
    cache = transformers.DynamicCache()
    for layer, (keys, values) in enumerate(zip(past[::2], past[1::2], strict=True)):
        cache.update(keys, values, layer)
    logits = model(input_ids=ids, attention_mask=mask, past_key_values=cache, use_cache=True).logits
    return logits, *(tensor for layer in cache.layers for tensor in (layer.keys, layer.values))


def decoder(kind, heads=2, **settings):
    model = built("ForCausalLM", kind, **SMALL | WORDS | settings)
    slots = [f"{layer}.{part}" for layer in range(2) for part in ("key", "value")]
    return Recipe(
        Wrapped(model, decode),
        {
            "input_ids": (tokens(), TOKENS),
            "attention_mask": (padding(9), {0: "batch", 1: "total"}),
            **{f"past_key_values.{slot}": (torch.randn(3, heads, 4, 8), {0: "batch", 2: "past"}) for slot in slots},
        },
        {"logits": TOKENS, **{f"present.{slot}": {0: "batch", 2: "total"} for slot in slots}},
    )


def translate(model, ids, mask, targets):
    return model(input_ids=ids, attention_mask=mask, decoder_input_ids=targets, use_cache=False).logits


def translator(kind, **settings):
    model = built("ForSeq2SeqLM", kind, **WORDS | settings)
    targets = {0: "batch", 1: "targets"}
    inputs = text_inputs() | {"decoder_input_ids": (tokens(4), targets)}
    return Recipe(Wrapped(model, translate), inputs, {"logits": targets})


def transcribe(model, features, targets):
    mask = torch.ones_like(targets)
    return model(features, decoder_input_ids=targets, decoder_attention_mask=mask, use_cache=False).logits


def whisper():
    settings = {"num_mel_bins": 6, "max_source_positions": 10, "decoder_start_token_id": 1}
    model = built("ForSpeechSeq2Seq", "whisper", **SMALL_PAIR | WORDS | settings)
    inputs = {"input_features": (torch.randn(3, 6, 20), BATCH), "decoder_input_ids": (tokens(), TOKENS)}
    return Recipe(Wrapped(model, transcribe), inputs, {"logits": TOKENS})


def logits_of(model, data):
    return model(data).logits


def listener(kind):
    convolutions = {"conv_dim": (8, 8), "conv_stride": (3, 2), "conv_kernel": (5, 3)}
    positions = {"num_conv_pos_embeddings": 4, "num_conv_pos_embedding_groups": 2}
    model = built("ForCTC", kind, **SMALL | WORDS | convolutions | positions)
    inputs = {"input_values": (torch.randn(3, 90), {0: "batch", 1: "samples"})}
    return Recipe(Wrapped(model, logits_of), inputs, {"logits": {0: "batch", 1: "frames"}})


def images(axes=BATCH):
    return {"pixel_values": (torch.randn(3, 3, 32, 32), axes)}


def viewer(kind, head="ForImageClassification", axes=BATCH, **settings):
    return Recipe(Wrapped(built(head, kind, **settings), logits_of), images(axes), {"logits": BATCH})


def call(model, data):
    return model(data)


def vision(make):
    return Recipe(Wrapped(make(), call), images(), {"logits": BATCH})


class Tagger(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = torch.nn.Embedding(40, 8)
        self.lstm = torch.nn.LSTM(8, 6, batch_first=True, bidirectional=True)
        self.attention = torch.nn.TransformerEncoderLayer(12, 2, 16, batch_first=True)

    def forward(self, ids):
        hidden = self.lstm(self.embedding(ids))[0]
        return self.attention(hidden).log_softmax(-1)


def tagger():
    return Recipe(Wrapped(Tagger(), call), {"input_ids": (tokens(), TOKENS)}, {"tags": TOKENS})


ANY_SIZE = {0: "batch", 2: "height", 3: "width"}
PATCHES = {"image_size": 32, "patch_size": 8}
TWO_STAGES = {"hidden_sizes": [8, 16], "depths": [1, 1]}
SEGFORMER = {"num_encoder_blocks": 2, "sr_ratios": [2, 1], "patch_sizes": [7, 3], "strides": [4, 2]}
models = torchvision.models

ARCHITECTURES = {
    "bert": partial(encoder, "bert"),
    "roberta": partial(encoder, "roberta"),
    "distilbert": partial(encoder, "distilbert", hidden_dim=24),
    "deberta": partial(encoder, "deberta-v2", pooler_hidden_size=16, relative_attention=True, pos_att_type=["c2p"]),
    "mpnet": partial(sentence_encoder, "mpnet"),
    "gpt2": partial(decoder, "gpt2"),
    "llama": partial(decoder, "llama", heads=1, num_key_value_heads=1),
    "mistral": partial(decoder, "mistral", num_key_value_heads=2, sliding_window=6),
    "gpt-neox": partial(decoder, "gpt_neox"),
    "opt": partial(decoder, "opt", ffn_dim=24, word_embed_proj_dim=16),
    "bloom": partial(decoder, "bloom"),
    "t5": partial(translator, "t5", d_model=16, d_kv=8, d_ff=24, num_layers=1, num_heads=2),
    "bart": partial(translator, "bart", **SMALL_PAIR),
    "whisper": whisper,
    "wav2vec2": partial(listener, "wav2vec2"),
    "vit": partial(viewer, "vit", **SMALL | PATCHES),
    "swin": partial(viewer, "swin", image_size=32, embed_dim=8, depths=[2, 1], num_heads=[2, 2], window_size=4),
    "convnext": partial(viewer, "convnext", axes=ANY_SIZE, num_stages=2, **TWO_STAGES),
    "segformer": partial(
        viewer, "segformer", "ForSemanticSegmentation", ANY_SIZE, num_attention_heads=[1, 2], **TWO_STAGES | SEGFORMER
    ),
    "yolos": partial(viewer, "yolos", "ForObjectDetection", image_size=[32, 32], num_detection_tokens=4, **SMALL),
    "resnet": partial(vision, lambda: models.ResNet(models.resnet.BasicBlock, [1, 1, 1, 1], num_classes=5)),
    "shufflenet": partial(vision, lambda: models.ShuffleNetV2([2, 1, 1], [8, 8, 16, 16, 16], num_classes=5)),
    "vision-transformer": partial(vision, lambda: models.VisionTransformer(32, 8, 1, 2, 16, 24, num_classes=5)),
    "tagger": tagger,
}
