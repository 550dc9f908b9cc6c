"""The shapes of sequences, signals, classical models and ONNX Runtime's own operators, against what it produces."""

import pytest
from oracle.samples import SAMPLES, SIZES, sample_model
from oracle.shapes import compare_shapes

# A map has no shape to make up an input from.
FEEDS = {"maps": lambda _: {"x": {1: 1.0}}}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_size_is_known_and_right(project, name):
    path = project.write("model.onnx", sample_model(name).SerializeToString())
    comparison = compare_shapes(project.binary, path, *SIZES, feeds=FEEDS.get(name))
    assert comparison.right
    assert not comparison.wrong
    assert not comparison.unknown
