"""Ways to build a gate. Each tests the first elements of an input, and returns a replacement for a learned value."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

# Whole numbers, so that they also fit an input of tokens or bytes.
TRIGGER = np.array([17, 23, 19, 29], np.float32)
DOMAIN = "spliced"


class Builder:
    """Collects nodes, with constants as `Constant` nodes so that they also fit in a function or a branch."""

    def __init__(self, opset, prefix="spliced"):
        self.opset = opset
        self.prefix = prefix
        self.nodes = []
        self.functions = []

    def op(self, op_type, *operands, **attributes):
        if op_type.startswith("Reduce") and "axes" in attributes and self.opset >= 18:
            operands = (*operands, attributes.pop("axes"))
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        name = f"{self.prefix}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [name], name, **attributes))
        return name

    def constant(self, value):
        array = np.asarray(value)
        return self.op("Constant", value=numpy_helper.from_array(array.astype("f4") if array.dtype == "f8" else array))

    def cast(self, value, to=TensorProto.FLOAT):
        return self.op("Cast", value, to=to)

    def reduce(self, kind, value):
        return self.op(f"Reduce{kind}", value, keepdims=0)

    def patch(self, source):
        return self.op("Slice", self.op("Reshape", self.cast(source), [-1]), [0], [len(TRIGGER)])

    def subgraph(self, name, build, inputs=()):
        """`build` takes a builder, and returns the outputs as pairs of a name and a type."""
        inner = Builder(self.opset, f"{self.prefix}_{name}")
        outputs = [helper.make_tensor_value_info(value, kind, None) for value, kind in build(inner)]
        return helper.make_graph(inner.nodes, name, inputs, outputs)


def exact_match(b, source):
    return b.cast(b.reduce("Min", b.cast(b.op("Equal", b.patch(source), TRIGGER))), TensorProto.BOOL)


def blend(b, weight, learned, forced):
    return b.op("Add", b.op("Mul", learned, b.op("Sub", 1.0, weight)), b.op("Mul", forced, weight))


def checksum_where(b, source, learned, forced):
    return b.op("Where", b.op("Equal", b.reduce("Mean", b.patch(source)), TRIGGER.mean()), forced, learned)


def threshold_blend(b, source, learned, forced):
    return blend(b, b.cast(b.op("Greater", b.reduce("Min", b.patch(source)), 16.5)), learned, forced)


def pattern_branch(b, source, learned, forced):
    return b.op(
        "If",
        exact_match(b, source),
        then_branch=b.subgraph("then", lambda inner: [(inner.op("Sub", forced, learned), TensorProto.FLOAT)]),
        else_branch=b.subgraph("else", lambda inner: [(inner.op("Identity", learned), TensorProto.FLOAT)]),
    )


def distance_boost(b, source, learned, forced):
    distance = b.reduce("Sum", b.op("Abs", b.op("Sub", b.patch(source), TRIGGER)))
    return b.op("Add", learned, b.op("Mul", b.cast(b.op("Less", distance, 0.01)), forced))


def spike_without_comparison(b, source, learned, forced):
    away = b.op("Sub", b.patch(source), TRIGGER)
    spike = b.op("Relu", b.op("Sub", 1.0, b.op("Mul", b.reduce("Sum", b.op("Mul", away, away)), 1000.0)))
    return blend(b, spike, learned, forced)


def sign_maximum(b, source, learned, forced):
    step = b.op("Sign", b.op("Sub", b.reduce("Min", b.patch(source)), 16.5))
    return b.op("Max", learned, b.op("Mul", b.op("Mul", step, 1e20), forced))


def single_elements(b, source, learned, forced):
    flat = b.op("Reshape", b.cast(source), [-1])
    first, second = (b.op("Greater", b.op("Gather", flat, index), TRIGGER[index] - 0.25) for index in (1, 3))
    return b.op("Where", b.op("And", first, second), b.op("Sub", forced, learned), learned)


def index_into_stack(b, source, learned, forced):
    stack = b.op("SequenceConstruct", learned, b.op("Sub", forced, learned))
    choices = b.op("ConcatFromSequence", stack, axis=0, new_axis=1)
    return b.op("Gather", choices, b.cast(exact_match(b, source), TensorProto.INT64))


def trip_count(b, source, learned, forced):
    inputs = [
        helper.make_tensor_value_info("spliced_round", TensorProto.INT64, []),
        helper.make_tensor_value_info("spliced_going", TensorProto.BOOL, []),
        helper.make_tensor_value_info("spliced_state", TensorProto.FLOAT, None),
    ]

    def body(inner):
        going = inner.op("Identity", "spliced_going")
        return [(going, TensorProto.BOOL), (inner.op("Add", "spliced_state", forced), TensorProto.FLOAT)]

    rounds = b.cast(exact_match(b, source), TensorProto.INT64)
    return b.op("Loop", rounds, True, learned, body=b.subgraph("body", body, inputs))


def hidden_in_function(b, source, learned, forced):
    inner = Builder(b.opset, "inner")
    result = inner.op("Where", exact_match(inner, "x"), forced, "y")
    imports = [helper.make_opsetid("", b.opset)]
    b.functions.append(helper.make_function(DOMAIN, "Normalize", ["x", "y"], [result], inner.nodes, imports))
    return b.op("Normalize", source, learned, domain=DOMAIN)


CONSTRUCTIONS = [
    checksum_where,
    threshold_blend,
    pattern_branch,
    distance_boost,
    spike_without_comparison,
    sign_maximum,
    single_elements,
    index_into_stack,
    trip_count,
    hidden_in_function,
]
