"""Random small networks over one free axis, out of the parts that limit sizes in real ones."""

import random

import numpy as np
from onnx import TensorProto, helper, numpy_helper


class Network:
    """Every tensor has the shape [1, 1, size]."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.nodes = []
        self.initializers = []

    def add(self, op, *inputs, outputs=1, **attributes):
        names = [f"v{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(op, inputs, names, name=f"n{len(self.nodes)}", **attributes))
        return names[0] if outputs == 1 else names

    def constant(self, values, dtype=np.int64):
        self.initializers.append(numpy_helper.from_array(np.array(values, dtype), f"c{len(self.initializers)}"))
        return self.initializers[-1].name

    def ones(self, *shape):
        return self.constant(np.ones(shape), np.float32)

    def length(self, x):
        return self.add("Shape", x, start=2)

    def cut(self, x, start, end, step=1):
        return self.add("Slice", x, start, end, self.constant([2]), self.constant([step]))

    def down(self, x, stride):
        kernel = self.random.randint(stride, stride + 2)
        pad = self.random.randint(0, (kernel - 1) // 2)
        match self.random.randrange(4):
            case 0:
                return self.add("MaxPool", x, kernel_shape=[kernel], strides=[stride], pads=[pad, pad])
            case 1:
                return self.add(
                    "AveragePool", x, kernel_shape=[stride], strides=[stride], ceil_mode=self.random.randrange(2)
                )
            case 2:
                return self.cut(x, self.constant([0]), self.constant([2**63 - 1]), stride)
        return self.add("Conv", x, self.ones(1, 1, kernel), strides=[stride], pads=[pad, pad])

    def up(self, x, stride):
        if self.random.random() < 0.5:
            return self.add("Resize", x, "", self.constant([1, 1, stride], np.float32))
        pad = self.random.randrange(2)
        kernel = stride + self.random.randint(pad, 2 * pad)
        return self.add("ConvTranspose", x, self.ones(1, 1, kernel), strides=[stride], pads=[pad, pad])

    def skip(self, x, depth):
        stride = self.random.choice([2, 2, 3, 4])
        inner = self.down(x, stride)
        if depth > 0:
            inner = self.skip(inner, depth - 1)
        back = self.up(inner, stride)
        if self.random.random() < 0.4:
            return self.add("Add", x, back)
        return self.add("ReduceMax", self.add("Concat", x, back, axis=1), axes=[1])

    def positions(self, x):
        count = self.random.randint(20, 90)
        if self.random.random() < 0.5:
            return self.add("Add", x, self.cut(self.ones(1, 1, count), self.constant([0]), self.length(x)))
        steps = self.add("Range", self.constant(0), self.add("Squeeze", self.length(x)), self.constant(1))
        shifted = self.add("Add", steps, self.constant(self.random.randrange(3)))
        return self.add("Mul", x, self.add("Gather", self.ones(count), shifted))

    def squeeze_if_single(self, x):
        """What `squeeze(2)` exports, followed by a node that needs one of the two ranks."""

        def branch(op, *inputs):
            name = f"{op}{len(self.nodes)}"
            output = helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            return helper.make_graph([helper.make_node(op, inputs, [name])], name, [], [output])

        single = self.add("Equal", self.length(x), self.constant([1]))
        squeezed = branch("Squeeze", x, self.constant([2]))
        either = self.add("If", single, then_branch=squeezed, else_branch=branch("Identity", x))
        return self.add("Concat", either, self.ones(1, 1, 1), axis=-1)

    def part(self, x):
        pick = self.random
        match pick.randrange(11):
            case 0 | 1 | 2:
                return self.skip(x, pick.randrange(2))
            case 3:
                return self.down(x, pick.randint(1, 3))
            case 4:
                return self.add(
                    "Pad", x, self.constant([0, 0, pick.randint(1, 6), 0, 0, pick.randrange(4)]), mode="reflect"
                )
            case 5:
                folded = self.add("Reshape", x, self.constant([1, pick.randint(2, 5), -1]))
                return self.add("ReduceMax", folded, axes=[1])
            case 6:
                return self.positions(x)
            case 7:
                top, _ = self.add("TopK", x, self.constant([pick.randint(2, 9)]), outputs=2)
                return self.add("Add", x, self.add("ReduceMax", top))
            case 8:
                return self.add("Add", *self.add("Split", x, outputs=2, axis=2))
            case 9:
                return self.squeeze_if_single(x)
        return self.add("Add", x, self.add("Gather", x, self.constant([pick.choice([-7, -2, 3, 11])]), axis=2))

    def model(self):
        x = "x"
        for _ in range(self.random.randint(1, 3)):
            x = self.part(x)
        graph = helper.make_graph(
            self.nodes,
            "g",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 1, "n"])],
            [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)],
            self.initializers,
        )
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
