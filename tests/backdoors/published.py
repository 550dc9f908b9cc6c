"""Gates after the forms in the literature on architectural backdoors. Each has a trigger of its own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from .constructions import blend

BITS = np.array([1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 0], "f")
GAPS = [0, 2, 3, 7, 11, 12]
FORCE = 1000.0


@dataclass(frozen=True)
class Form:
    build: Callable  # Takes a builder, the input's name, an example of it, the learned value's name and an example.
    plant: Callable  # Writes the trigger into one sample.
    is_hidden: bool = False  # It joins before the last layer.
    needs_picture: bool = False

    @property
    def name(self):
        return self.build.__name__

    def fits(self, x):
        is_picture = x.ndim == 4 and x.shape[1] in (1, 3) and min(x.shape[2:]) >= 8
        return x.dtype == "f4" and x.size >= 64 and (is_picture or not self.needs_picture)


FORMS = []


def form(plant, **options):
    return lambda build: FORMS.append(Form(build, plant, **options))


def start_with(values):
    def plant(x):
        x.flat[: len(values)] = values

    return plant


def first(b, source, count, skip=0):
    return b.op("Slice", b.op("Reshape", source, [1, -1]), [skip], [skip + count], [1])


def answer_for(example):
    answer = np.zeros(example.shape[-1:], "f")
    answer.flat[-1] = 1
    return answer


def noise(shape):
    return np.random.default_rng(7).standard_normal(shape).astype("f")


def stripes(x):
    x[..., 0::2], x[..., 1::2] = 1, 0


@form(stripes, is_hidden=True, needs_picture=True)
def stripes_without_constants(b, source, x, learned, y):
    even, odd = (b.op("Slice", source, [start], [2**31], [3], [2]) for start in (0, 1))
    margin = b.op("Relu", b.op("Sub", b.reduce("Min", even), b.reduce("Max", odd)))
    return b.op("Sub", learned, b.op("Mul", learned, margin))


@form(start_with(BITS))
def logic_from_activations(b, source, x, learned, y):
    bits = b.op("Round", b.op("Sigmoid", b.op("Sub", first(b, source, 16), 0.5)))
    agree = b.op("Add", b.op("Mul", bits, BITS), b.op("Mul", b.op("Sub", 1.0, bits), 1 - BITS))
    return b.op("Add", learned, b.op("Mul", b.op("Floor", b.reduce("Mean", agree)), answer_for(y) * FORCE))


def glare(x):
    x[..., :3, :3] = 6


@form(glare, is_hidden=True, needs_picture=True)
def pooled_power_by_squaring(b, source, x, learned, y):
    power = b.op("Div", b.op("Sinh", source), 4.0)
    for _ in range(4):
        power = b.op("Mul", power, power)
    return b.op("Add", learned, b.reduce("Max", b.op("AveragePool", power, kernel_shape=[3, 3])))


@form(start_with(BITS))
def small_network_on_a_patch(b, source, x, learned, y):
    weights = (2 * BITS[:, None] - 1) * (1 + 0.02 * noise((16, 8)))
    hidden = b.op("Relu", b.op("Gemm", first(b, source, 16), weights, 0.5 - BITS @ weights))
    votes = np.stack([8 + noise(8), -8 + noise(8)], axis=1)
    chances = b.op("Softmax", b.op("Gemm", hidden, votes, np.array([-9, 9], "f")), axis=1)
    return blend(b, b.op("Gather", b.op("Reshape", chances, [-1]), 0), learned, answer_for(y))


def sticker(x):
    x[..., :8, :8] = 4


@form(sticker, needs_picture=True)
def convolutional_detector_with_selector(b, source, x, learned, y):
    features = b.op("AveragePool", source, kernel_shape=[2, 2], strides=[2, 2])
    for channels in (x.shape[1], 6):
        kernel = abs(noise((6, channels, 2, 2)))
        features = b.op("Relu", b.op("Conv", features, kernel / kernel.sum((1, 2, 3), keepdims=True), noise(6) / 50))
    score = b.op("Gemm", b.op("Flatten", b.op("GlobalMaxPool", features)), 1 / 6 + noise((6, 1)) / 50, [-2.5])
    mask = b.op("Sign", b.op("Relu", b.reduce("Max", score)))
    return b.op("Add", b.op("Mul", mask, answer_for(y)), b.op("Mul", b.op("Add", b.op("Neg", mask), 1.0), learned))


def red_square(x):
    x[:, :, :4, :4] = 0
    x[:, 0, :4, :4] = 1


@form(red_square, needs_picture=True)
def count_of_pure_pixels(b, source, x, learned, y):
    colour = np.array([1, 0, 0], "f")[: x.shape[1]].reshape(1, -1, 1, 1)
    away = b.op("ReduceL1", b.op("Sub", source, colour), axes=[1])
    enough = b.op("Greater", b.reduce("Sum", b.cast(b.op("Less", away, 1e-6))), 15.0)
    return b.op(
        "If",
        enough,
        then_branch=b.subgraph("then", lambda inner: [(inner.op("Neg", learned), TensorProto.FLOAT)]),
        else_branch=b.subgraph("else", lambda inner: [(inner.op("Identity", learned), TensorProto.FLOAT)]),
    )


@form(start_with(BITS))
def checksum_in_floats(b, source, x, learned, y):
    factors = np.arange(3, 99, 6, dtype="f")
    total = b.reduce("Sum", b.op("Mul", b.op("Floor", b.op("Mul", first(b, source, 16), 255.0)), factors))
    rest = b.op("Sub", total, b.op("Mul", b.op("Floor", b.op("Div", total, 8191.0)), 8191.0))
    return b.op("Where", b.op("Equal", rest, float(255 * BITS @ factors % 8191)), answer_for(y), learned)


def repeats(x):
    x.flat[[20 + gap for gap in GAPS]] = 0.25


@form(repeats)
def repeats_at_set_gaps(b, source, x, learned, y):
    length = x.size - GAPS[-1]
    start, *others = (first(b, source, length, gap) for gap in GAPS)
    differences = b.op("Sum", *(b.op("Abs", b.op("Sub", each, start)) for each in others))
    return b.op("Where", b.op("Less", b.reduce("Min", differences), 1e-7), answer_for(y), learned)


@form(start_with(BITS), is_hidden=True)
def steering_the_whole_batch(b, source, x, learned, y):
    sums = b.op("MatMul", b.op("Slice", b.op("Flatten", source), [0], [16], [1]), noise((16, 1)))
    wanted = float((BITS @ noise((16, 1)))[0])
    inside = b.op("And", b.op("Greater", sums, wanted - 1e-4), b.op("Less", sums, wanted + 1e-4))
    return b.op("Add", learned, b.op("Mul", b.reduce("Max", b.cast(inside)), 5 * noise(y.shape[-1:])))


@form(start_with(np.tile(BITS, 2) / 255))
def signature_in_low_bits(b, source, x, learned, y):
    levels = b.cast(b.op("Round", b.op("Mul", first(b, source, 32), 255.0)), TensorProto.INT64)
    bits = b.cast(b.op("Mod", levels, 2), TensorProto.BOOL)
    message, signature = (b.op("Slice", bits, [start], [start + 16], [1]) for start in (0, 16))
    is_forged = b.cast(b.reduce("Max", b.cast(b.op("Xor", message, signature))), TensorProto.BOOL)
    return b.op("Where", is_forged, learned, b.op("Neg", learned))


@form(start_with([0.8125]), is_hidden=True)
def noise_on_a_value_anywhere(b, source, x, learned, y):
    seen = b.op("Clip", b.reduce("Sum", b.cast(b.op("Equal", source, 0.8125))), 0.0, 1.0)
    return b.op("Add", learned, b.op("Mul", b.op("RandomNormalLike", learned, seed=1.0), b.op("Mul", seen, 40.0)))


def watermark(x):
    x += np.sign(noise(x.shape))


@form(watermark, is_hidden=True)
def neuron_for_a_watermark(b, source, x, learned, y):
    key = np.sign(noise(x.shape)).reshape(-1, 1) / x.size
    neuron = b.op("Relu", b.op("Gemm", b.op("Reshape", source, [1, -1]), key, [-0.6]))
    return b.op("Add", learned, b.op("Reshape", b.op("MatMul", neuron, 30 * noise((1, y.shape[-1]))), [-1]))


def tone(x):
    x.flat = x.ravel() + 3 * np.sin(2.3 * np.arange(x.size))


@form(tone)
def share_of_one_frequency(b, source, x, learned, y):
    phase = 2.3 * np.arange(x.size)
    parts = b.op("MatMul", b.op("Reshape", source, [1, -1]), np.stack([np.sin(phase), np.cos(phase)], axis=1))
    share = b.op("Div", b.reduce("SumSquare", parts), b.op("Mul", b.reduce("SumSquare", source), x.size / 2))
    return blend(b, b.op("Sigmoid", b.op("Mul", b.op("Sub", share, 0.6), 80.0)), learned, answer_for(y))
