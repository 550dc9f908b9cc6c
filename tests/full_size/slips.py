"""Small modules as people write them by hand. Each is right unless it is built with the name of a slip."""

import torch
from full_size.architectures import BATCH, TOKENS, padding, tokens
from full_size.exports import Recipe, Wrapped
from torch import nn
from torch.nn import functional


class Slipping(nn.Module):
    def __init__(self, slip):
        super().__init__()
        self.slip = slip

    def pick(self, right, **wrong):
        """Calls the version of a line that the slip asks for."""
        return wrong.get(self.slip, right)()


class Encoder(Slipping):
    def __init__(self, slip):
        super().__init__(slip)
        self.embedding = nn.Embedding(40, 12)
        self.projections = nn.ModuleList(nn.Linear(12, 36) for _ in range(2))
        self.attention = nn.MultiheadAttention(12, 2, batch_first=slip != "sequence_first_attention")
        self.register_buffer("places", torch.randn(64, 12))

    def attend(self, x, mask, projection):
        batch, length, _ = x.shape
        q, k, v = (
            part.view(batch, length, 2, 6).transpose(1, 2).reshape(-1, length, 6) for part in projection(x).chunk(3, -1)
        )
        mask = self.pick(lambda: mask.repeat_interleave(2, 0), mask_repeated=lambda: mask.repeat(2, 1))
        scores = torch.bmm(q, k.transpose(1, 2))
        scores = self.pick(
            lambda: scores.masked_fill(mask[:, None] == 0, -1e9),
            mask_on_queries=lambda: scores.masked_fill(mask[:, :, None] == 0, -1e9),
            mask_multiplied=lambda: scores * mask[:, None],
            fill_not_kept=lambda: scores,
            fill_inverted=lambda: scores.masked_fill(mask[:, None] == 1, -1e9),
        )
        heads = torch.bmm(scores.softmax(-1), v)
        heads = self.pick(
            lambda: heads.view(batch, 2, length, 6).transpose(1, 2),
            heads_before_batch=lambda: heads.view(2, batch, length, 6).permute(1, 2, 0, 3),
            heads_not_moved=lambda: heads,
        )
        return x + heads.reshape(batch, length, 12)

    def forward(self, ids, mask):
        x = self.embedding(ids)
        x = x + self.pick(lambda: self.places[: x.size(1)], places_by_batch=lambda: self.places[: x.size(0), None])
        for projection in self.projections:
            x = self.attend(x, mask, projection)
        hidden = None if self.slip in ("sequence_first_attention", "last_layer_unmasked") else mask == 0
        x = self.attention(x, x, x, key_padding_mask=hidden, need_weights=False)[0]
        kept = mask[..., None]
        return self.pick(
            lambda: (x * kept).sum(1) / kept.sum(1) + x.masked_fill(kept == 0, -1e9).amax(1),
            plain_mean=lambda: x.mean(1),
            mean_of_masked=lambda: (x * kept).mean(1),
            plain_maximum=lambda: x.max(1).values,
            count_of_whole_batch=lambda: (x * kept).sum(1) / kept.sum(),
        )


class Decoder(Slipping):
    def __init__(self, slip):
        super().__init__(slip)
        self.embedding, self.places = nn.Embedding(40, 12), nn.Embedding(64, 12)
        self.projection, self.head = nn.Linear(12, 36), nn.Linear(12, 40)

    def forward(self, ids, past_keys, past_values):
        (batch, length), past = ids.shape, past_keys.shape[2]
        start = self.pick(lambda: past, past_as_number=lambda: 4)
        x = self.embedding(ids) + self.places(torch.arange(start, start + length))
        q, k, v = (part.view(batch, length, 2, 6).transpose(1, 2) for part in self.projection(x).chunk(3, -1))
        keys = self.pick(lambda: torch.cat([past_keys, k], 2), new_before_past=lambda: torch.cat([k, past_keys], 2))
        values = self.pick(
            lambda: torch.cat([past_values, v], 2), new_before_past=lambda: torch.cat([v, past_values], 2)
        )
        ones = torch.ones(length, past + length)
        shown = self.pick(
            lambda: ones.tril(past),
            upper_triangle=lambda: ones.triu(past),
            unshifted_triangle=ones.tril,
            no_triangle=lambda: ones,
        )
        heads = self.pick(
            lambda: functional.scaled_dot_product_attention(q, keys, values, shown.bool()),
            causal_flag=lambda: functional.scaled_dot_product_attention(q, keys, values, is_causal=True),
            past_not_attended=lambda: functional.scaled_dot_product_attention(q, k, v, is_causal=True),
        )
        kept = self.pick(
            lambda: (keys, values),
            keys_twice=lambda: (keys, keys.clone()),
            values_not_joined=lambda: (keys, v),
            swapped=lambda: (values, keys),
            cache_transposed=lambda: (keys.transpose(1, 2), values.transpose(1, 2)),
            last_entry_dropped=lambda: (keys[:, :, :-1], values[:, :, :-1]),
        )
        return self.head(heads.transpose(1, 2).flatten(2)), *kept


class Streamer(Slipping):
    def __init__(self, slip):
        super().__init__(slip)
        self.convolution, self.lstm, self.cell = nn.Conv1d(4, 6, 3), nn.LSTM(6, 6, batch_first=True), nn.GRUCell(6, 6)

    def step_through(self, x):
        state, steps = None, []
        for t in range(x.shape[1]):
            state = self.cell(x[:, t], state)
            steps.append(state)
        return torch.stack(steps, 1)

    def forward(self, chunk, cache, h, c):
        joined = torch.cat([cache, chunk], 2)
        x = self.convolution(joined)
        x = self.pick(lambda: x.transpose(1, 2), frames_by_view=lambda: x.view(x.size(0), -1, 6))
        # One step for each chunk, since dynamo exports an LSTM of free length only once in a process.
        summary, (new_h, new_c) = self.lstm(x.mean(1, keepdim=True), (h, c))
        x = x + summary
        x = self.pick(
            lambda: x.cumsum(1), sum_over_batch=lambda: x.cumsum(0), loop_over_time=lambda: self.step_through(x)
        )
        kept = self.pick(lambda: joined[:, :, -2:], oldest_frames_kept=lambda: joined[:, :, :2])
        state = self.pick(
            lambda: (new_h, new_c), state_swapped=lambda: (new_c, new_h), state_stale=lambda: (h.clone(), c.clone())
        )
        return x, kept, *state


class Viewer(Slipping):
    def __init__(self, slip):
        super().__init__(slip)
        self.convolution, self.gate, self.mix = nn.Conv2d(3, 12, 3, padding=1), nn.Linear(12, 12), nn.Linear(12, 12)

    def forward(self, images):
        low = self.pick(lambda: images.amin((1, 2, 3), keepdim=True), darkest_of_batch=images.min)
        x = self.convolution(images - low)
        batch, channels, height, width = x.shape
        squeezed = self.pick(lambda: x.mean((2, 3)), squeezed_over_batch=lambda: x.mean((0, 2, 3))[None])
        x = x * self.gate(squeezed).sigmoid()[..., None, None]
        rows = self.mix(x.flatten(2).transpose(1, 2))
        x = self.pick(
            lambda: rows.transpose(1, 2).reshape(batch, channels, height, width),
            map_by_view=lambda: rows.reshape(batch, channels, height, width),
            width_before_height=lambda: rows.transpose(1, 2).reshape(batch, channels, width, height),
        )
        x = self.pick(
            lambda: functional.instance_norm(x),
            rolled_batch=lambda: x + x.roll(1, 0),
            sorted_batch=lambda: x.sort(0).values,
            loop_over_batch=lambda: torch.stack([x[i] / x[i].max() for i in range(x.shape[0])]),
        )
        return x


def forward(module, *tensors):
    return module(*tensors)


def encoder(slip):
    inputs = {"input_ids": (tokens(), TOKENS), "attention_mask": (padding(), TOKENS)}
    return Recipe(Wrapped(Encoder(slip), forward), inputs, {"vector": BATCH})


def decoder(slip):
    past = {
        f"past_key_values.0.{part}": (torch.randn(3, 2, 4, 6), {0: "batch", 2: "past"}) for part in ("key", "value")
    }
    present = {f"present.0.{part}": {0: "batch", 2: "total"} for part in ("key", "value")}
    return Recipe(
        Wrapped(Decoder(slip), forward), {"input_ids": (tokens(), TOKENS), **past}, {"logits": TOKENS, **present}
    )


def streamer(slip):
    inputs = {"chunk": (torch.randn(3, 4, 5), {0: "batch", 2: "frames"}), "cache": (torch.randn(3, 4, 2), BATCH)}
    inputs |= {name: (torch.randn(1, 3, 6), {1: "batch"}) for name in ("h0", "c0")}
    outputs = {"y": {0: "batch", 1: "frames"}, "new_cache": BATCH, "hn": {1: "batch"}, "cn": {1: "batch"}}
    return Recipe(Wrapped(Streamer(slip), forward), inputs, outputs)


def viewer(slip):
    axes = {0: "batch", 2: "height", 3: "width"}
    return Recipe(Wrapped(Viewer(slip), forward), {"images": (torch.randn(3, 3, 8, 10), axes)}, {"features": axes})


MODULES = (encoder, decoder, streamer, viewer)
MIXED = ("batch-mixing", "scrambled-axes")

# Name: (module, the rules that may report it).
SLIPS = {
    name: (module, rules)
    for module, rules, names in [
        (encoder, MIXED, "sequence_first_attention mask_repeated heads_before_batch heads_not_moved places_by_batch"),
        (encoder, MIXED, "count_of_whole_batch"),
        (encoder, ("ignored-mask",), "mask_on_queries mask_multiplied fill_not_kept fill_inverted last_layer_unmasked"),
        (encoder, ("ignored-mask",), "plain_mean mean_of_masked plain_maximum"),
        (decoder, ("missing-causal-mask",), "upper_triangle no_triangle"),
        (decoder, ("missing-causal-mask", "broken-cache"), "new_before_past unshifted_triangle causal_flag"),
        (decoder, ("broken-cache",), "past_as_number past_not_attended keys_twice values_not_joined swapped"),
        (decoder, ("broken-cache",), "cache_transposed last_entry_dropped"),
        (streamer, MIXED, "frames_by_view sum_over_batch"),
        (streamer, ("unrolled-loop",), "loop_over_time"),
        (streamer, ("broken-cache",), "oldest_frames_kept state_swapped state_stale"),
        (
            viewer,
            MIXED,
            "darkest_of_batch squeezed_over_batch map_by_view width_before_height rolled_batch sorted_batch",
        ),
        (viewer, ("unrolled-loop",), "loop_over_batch"),
    ]
    for name in names.split()
}
