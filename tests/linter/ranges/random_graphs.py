"""Seeded graphs of the operators and forms that the range analysis knows, with inputs that go to extremes."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

SHAPE = (2, 4, 4)
UNARY = (
    *("Abs", "Acos", "Asin", "Atan", "Ceil", "Cos", "Elu", "Erf", "Exp", "Floor", "Gelu"),
    *(
        "HardSigmoid",
        "HardSwish",
        "Identity",
        "LeakyRelu",
        "Log",
        "LogSoftmax",
        "Mish",
        "Neg",
        "Reciprocal",
        "Relu",
        "Round",
    ),
    *("Sigmoid", "Sign", "Sin", "Softmax", "Softplus", "Softsign", "Sqrt", "Tanh", "Trilu", "Hardmax"),
)
BINARY = ["Add", "Sub", "Mul", "Div", "Max", "Min", "Mean", "Sum", "Pow", "PRelu", "MatMul"]
REDUCTIONS = (
    *("ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin"),
    *("ReduceL1", "ReduceL2", "ReduceSumSquare", "ReduceLogSumExp"),
)
ORDERS = ["Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Equal"]
NUMBERS = (0, 1, -1, 0.5, 2, -3, 1e-5, 1e-12, 6, 255, -1e4, 3e4)


class Builder:
    """Every value in `pool` is a float tensor of `SHAPE`."""

    def __init__(self, random, dtype):
        self.random, self.dtype = random, dtype
        self.element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.nodes, self.stored, self.pool = [], [], ["x", "y"]

    def op(self, op_type, *inputs, **attributes):
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [name], **attributes))
        return name

    def constant(self, value, dtype=None):
        self.stored.append(numpy_helper.from_array(np.array(value, dtype or self.dtype), f"c{len(self.stored)}"))
        return self.stored[-1].name

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def value(self):
        return self.pick(self.pool[-4:])

    def number(self):
        return self.constant(self.pick(NUMBERS))

    def weights(self, *shape):
        return self.constant(self.random.normal(self.pick((0, 0, 2)), self.pick((0.1, 1, 30)), shape))

    def reduce(self, op_type, x):
        axes = self.constant([self.pick((0, 1, -1))], np.int64)
        if self.random.random() < 0.7:
            return self.op(op_type, x, axes)
        # Not always the axis that was dropped.
        dropped = self.op(op_type, x, self.constant([self.pick((1, 2))], np.int64), keepdims=0)
        return self.op("Unsqueeze", dropped, self.constant([self.pick((1, 2))], np.int64))

    def unary(self, x):
        return self.op(self.pick(UNARY), x)

    def binary(self, x):
        op_type = self.pick(BINARY)
        others = (self.value(), self.weights(4, 4)) + (() if op_type == "MatMul" else (self.number(),))
        return self.op(op_type, x, self.pick(others))

    def summary(self, x):
        return self.op(self.pick(("Sub", "Div", "Mul")), x, self.reduce(self.pick(REDUCTIONS), x))

    def norm(self, x):
        total = self.reduce(self.pick(("ReduceSum", "ReduceMean")), self.op("Mul", x, x))
        root = self.op("Sqrt", self.op(self.pick(("Add", "Max")), total, self.number()))
        return self.op("Div", x, root) if self.random.random() < 0.5 else self.op("Mul", x, self.op("Reciprocal", root))

    def softmax(self, x):
        exponentials = self.op("Exp", self.op("Sub", x, self.reduce("ReduceMax", x)))
        return self.op("Div", exponentials, self.reduce("ReduceSum", exponentials))

    def guard(self, x):
        sides = self.random.permutation([x, self.number()]).tolist()
        branches = self.random.permutation([x, self.pick((self.number(), self.value()))]).tolist()
        return self.op("Where", self.op(self.pick(ORDERS), *sides), *branches)

    def clip(self, x):
        low, high = sorted(self.random.choice(NUMBERS, 2))
        return self.op("Clip", x, self.constant(low), self.constant(high))

    def cast(self, x):
        through = self.pick(
            (onnx.TensorProto.FLOAT16, onnx.TensorProto.INT32, onnx.TensorProto.UINT8, onnx.TensorProto.BOOL)
        )
        return self.op("Cast", self.op("Cast", x, to=through), to=self.element)

    def layer(self, x):
        if self.random.random() < 0.5:
            return self.op("Conv", x, self.weights(4, 4, 3), self.weights(4), pads=[1, 1])
        return self.op("LayerNormalization", x, self.weights(4), self.weights(4))

    def quantize(self, x):
        grid = self.constant(self.pick((0.01, 1, 40))), self.constant(self.pick((0, 128, 255)), np.uint8)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, *grid), *grid)

    def others(self, x):
        return self.pick(
            (
                lambda: self.op("CumSum", x, self.constant(1, np.int64)),
                lambda: self.op("Mul", x, self.op("Sigmoid", x)),
                lambda: self.op("Sub", x, self.op("Floor", x)),
                lambda: self.op("Transpose", x, perm=[0, 2, 1]),
                lambda: self.op("AveragePool", x, kernel_shape=[3], pads=[1, 1], count_include_pad=1),
                lambda: self.op("MaxPool", x, kernel_shape=[3], pads=[1, 1]),
            )
        )()

    def loop(self, x):
        step = helper.make_node(self.pick(("Add", "Mul", "Sub")), [f"{x}_in", self.number()], [f"{x}_out"])
        declare = helper.make_tensor_value_info
        flag = declare(f"{x}_go", onnx.TensorProto.BOOL, [])
        inputs = [declare(f"{x}_round", onnx.TensorProto.INT64, []), flag, declare(f"{x}_in", self.element, SHAPE)]
        body = helper.make_graph([step], "body", inputs, [flag, declare(f"{x}_out", self.element, SHAPE)])
        return self.op("Loop", self.constant(7, np.int64), "", x, body=body)


def random_case(seed):
    """A model, the range that the contract gives `x`, and some feeds."""
    random = np.random.default_rng(seed)
    b = Builder(random, np.float16 if seed % 4 == 0 else np.float32)
    forms = (
        *[b.unary] * 4,
        *[b.binary] * 4,
        b.summary,
        b.norm,
        b.softmax,
        b.guard,
        b.clip,
        b.cast,
        b.layer,
        b.quantize,
    )
    for _ in range(8):
        b.pool.append(b.pick((*forms, b.others, b.loop))(b.value()))
    declare = [helper.make_tensor_value_info(name, b.element, SHAPE) for name in ("x", "y", b.pool[-1])]
    graph = helper.make_graph(b.nodes, "g", declare[:2], declare[2:], b.stored)
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])

    low, high = b.pick(((0, 1), (-1, 1), (0, 255), (-300, -2), (0.5, 4)))
    feeds = [
        {"x": x.astype(b.dtype), "y": (random.normal(size=SHAPE) * scale).astype(b.dtype)}
        for x, scale in (
            (random.uniform(low, high, SHAPE), 1),
            (random.choice([low, high], SHAPE), 1e4 if b.dtype == np.float16 else 1e25),
            (np.full(SHAPE, low), 0),
            (np.full(SHAPE, high), 1e-4 if b.dtype == np.float16 else 1e-24),
        )
    ]
    return model, (low, high), feeds
