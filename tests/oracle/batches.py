"""Generated graphs that take a batch, and what ONNX Runtime says of their samples."""

import random

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .reference import open_session

BATCH = "batch"
BATCH_SIZE = 3


class Chain:
    """A graph that grows by one step at a time. A size is a number, or `(n,)` for `n` times the batch."""

    def __init__(self, seed, careless_step):
        self.random = random.Random(seed)
        self.careless_step = careless_step
        self.is_careless = False
        self.nodes, self.constants, self.functions = [], [], []
        self.value, self.dims = "x", [(1,), 4, 6]
        self.count = 0
        for step in range(self.random.randint(2, 6)):
            self.is_careless = step == careless_step
            getattr(self, self.random.choice(STEPS))()

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def constant(self, array):
        self.constants.append(numpy_helper.from_array(np.asarray(array), self.name()))
        return self.constants[-1].name

    def weight(self, *shape):
        return self.constant(np.random.default_rng(self.count).standard_normal(shape).astype(np.float32) / 2)

    def op(self, kind, *inputs, **attributes):
        inputs = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, inputs, [self.name()], **attributes))
        return self.nodes[-1].output[0]

    def apply(self, kind, *inputs, **attributes):
        self.value = self.op(kind, self.value, *inputs, **attributes)

    def axis(self):
        """One that does not hold the batch, unless this step is the careless one."""
        fitting = [i for i, size in enumerate(self.dims) if isinstance(size, tuple) == self.is_careless]
        return self.random.choice(fitting or range(len(self.dims)))

    def size(self, size):
        return self.op("Mul", self.op("Shape", "x", end=1), list(size)) if isinstance(size, tuple) else [size]

    def shape(self, dims):
        return self.op("Concat", *map(self.size, dims), axis=0)

    def reshape(self, dims):
        self.apply("Reshape", self.shape(dims))
        self.dims = dims

    def softmax(self):
        self.apply(self.random.choice(["Softmax", "LpNormalization", "LogSoftmax"]), axis=self.axis())

    def normalize(self):
        axis = self.axis()
        if not any(isinstance(size, tuple) for size in self.dims[axis:]):
            self.apply("LayerNormalization", self.weight(*self.dims[axis:]), axis=axis)

    def center(self):
        self.apply("Sub", self.op(self.random.choice(["ReduceMean", "ReduceMin"]), self.value, [self.axis()]))

    def reduce(self):
        if len(self.dims) > 2:
            axis = self.axis()
            self.apply("ReduceSum", [axis], keepdims=0)
            del self.dims[axis]

    def accumulate(self):
        self.apply("CumSum", np.int64(self.axis()))

    def transpose(self):
        order = self.random.sample(range(len(self.dims)), len(self.dims))
        self.apply("Transpose", perm=order)
        self.dims = [self.dims[i] for i in order]

    def merge(self):
        if len(self.dims) > 2:
            at = self.random.randrange(len(self.dims) - 1)
            pair = self.dims[at : at + 2]
            if not all(isinstance(size, tuple) for size in pair):
                size = int(np.prod([np.prod(size) for size in pair]))
                merged = (size,) if any(isinstance(size, tuple) for size in pair) else size
                self.reshape([*self.dims[:at], merged, *self.dims[at + 2 :]])

    def part(self):
        at = self.random.randrange(len(self.dims))
        size = self.dims[at]
        if np.prod(size) % 2 == 0:
            half = (size[0] // 2,) if isinstance(size, tuple) else size // 2
            self.reshape([*self.dims[:at], *self.random.sample([2, half], 2), *self.dims[at + 1 :]])

    def view(self):
        self.reshape(self.random.sample(self.dims, len(self.dims)) if self.is_careless else self.dims)

    def double(self):
        axis = self.random.randrange(len(self.dims))
        if self.random.random() < 0.5:
            self.apply("Concat", self.op("Sin", self.value), axis=axis)
        else:
            self.apply("Tile", [2 if i == axis else 1 for i in range(len(self.dims))])
        size = self.dims[axis]
        self.dims[axis] = (2 * size[0],) if isinstance(size, tuple) else 2 * size

    def halve(self):
        axis = self.random.randrange(len(self.dims))
        size = self.dims[axis]
        if np.prod(size) % 2 == 0:
            half = (size[0] // 2,) if isinstance(size, tuple) else size // 2
            first = self.op("Slice", self.value, [0], self.size(half), [axis])
            self.value = self.op("Mul", first, self.op("Slice", self.value, self.size(half), self.size(size), [axis]))
            self.dims[axis] = half

    def flip(self):
        self.apply("Add", self.op("Slice", self.value, [-1], [-(2**62)], [self.axis()], [-1]))

    def shift(self):
        axis, rank = self.axis(), len(self.dims)
        self.apply("Pad", [(i == axis) - (i == rank + axis) for i in range(2 * rank)])

    def pick(self):
        self.apply("Mul", self.op("Gather", self.value, [0], axis=self.axis()))

    def pick_greatest(self):
        axis = self.axis()
        self.apply("Add", self.op("GatherElements", self.value, self.op("ArgMax", self.value, axis=axis), axis=axis))

    def pick_by_row(self):
        if self.dims[0] == (1,) and len(self.dims) > 2 and isinstance(self.dims[1], int):
            rows = self.op("Range", np.int64(0), self.op("Squeeze", self.size((1,))), np.int64(1))
            scores = self.op("ReduceSum", self.value, list(range(2, len(self.dims))), keepdims=0)
            own = self.op("Sub", self.op("ArgMax", scores, axis=1, keepdims=0), np.int64(self.is_careless))
            if self.random.random() < 0.5:
                pairs = [self.op("Unsqueeze", each, [1]) for each in (rows, own)]
                self.apply("GatherND", self.op("Concat", *pairs, axis=1))
            else:
                self.apply("Reshape", self.shape([(self.dims[1],), *self.dims[2:]]))
                self.apply("Gather", self.op("Add", self.op("Mul", rows, np.int64(self.dims[1])), own))
            del self.dims[1]

    def count_along(self):
        axis = self.axis()
        numbers = self.op(
            "Range", np.int64(0), self.op("Squeeze", self.op("Identity", self.size(self.dims[axis]))), np.int64(1)
        )
        shape = [-1 if i == axis else 1 for i in range(len(self.dims))]
        self.apply("Add", self.op("Reshape", self.op("Cast", numbers, to=TensorProto.FLOAT), shape))

    def scale_by_size(self):
        size = self.op("Gather", self.op("Shape", self.value), [self.axis()])
        self.apply("Div", self.op("Cast", size, to=TensorProto.FLOAT))

    def add_expanded(self):
        small = self.weight(*(1 if isinstance(size, tuple) else size for size in self.dims))
        filled = self.op("Expand", small, self.op("Shape", self.value))
        self.apply("Add", self.op("Trilu", filled) if self.is_careless else filled)

    def project(self):
        if isinstance(self.dims[-1], int):
            self.apply("MatMul", self.weight(self.dims[-1], 4))
            self.dims[-1] = 4

    def attend(self):
        axis = self.axis()
        letters = "abcdefghijklm"[: len(self.dims)]
        other = letters.replace(letters[axis], "z")
        scores = self.op("Einsum", self.value, self.value, equation=f"{letters},{other}->{letters}z")
        self.value = self.op(
            "Einsum", self.op("Softmax", scores), self.value, equation=f"{letters}z,{other}->{letters}"
        )

    def multiply(self):
        rank = len(self.dims)
        if self.is_careless or not any(isinstance(size, tuple) for size in self.dims[-2:]):
            turned = self.op("Transpose", self.value, perm=[*range(rank - 2), rank - 1, rank - 2])
            self.value = self.op("MatMul", self.op("Tanh", self.op("MatMul", self.value, turned)), self.value)

    def recur(self):
        if (
            len(self.dims) == 3
            and isinstance(self.dims[2], int)
            and self.is_careless == isinstance(self.dims[0], tuple)
        ):
            self.apply("GRU", self.weight(1, 12, self.dims[2]), self.weight(1, 12, 4), hidden_size=4)
            self.apply("Squeeze", [1])
            self.dims[2] = 4

    def convolve(self):
        if (
            len(self.dims) == 3
            and isinstance(self.dims[1], int)
            and self.is_careless == isinstance(self.dims[2], tuple)
        ):
            self.apply("Conv", self.weight(2, self.dims[1], 3), pads=[1, 1])
            self.dims[1] = 2

    def body(self, inputs, source, first_results=()):
        outer, self.nodes = self.nodes, []
        results = [self.op("Identity", each) for each in first_results]
        results.append(self.op("Softmax", source, axis=self.axis()))
        types = [TensorProto.BOOL] * len(first_results) + [TensorProto.FLOAT]
        outputs = [helper.make_tensor_value_info(*each, None) for each in zip(results, types, strict=True)]
        inner, self.nodes = self.nodes, outer
        return helper.make_graph(inner, self.name(), inputs, outputs)

    def branch(self):
        condition = self.op("Greater", self.op("ReduceSum", self.op("Sin", self.weight(2)), keepdims=0), np.float32(0))
        self.value = self.op(
            "If", condition, then_branch=self.body([], self.value), else_branch=self.body([], self.value)
        )

    def loop(self):
        kinds = [(TensorProto.INT64, []), (TensorProto.BOOL, []), (TensorProto.FLOAT, None)]
        inputs = [helper.make_tensor_value_info(self.name(), *kind) for kind in kinds]
        body = self.body(inputs, inputs[2].name, [inputs[1].name])
        self.value = self.op("Loop", np.int64(2), np.True_, self.value, body=body)

    def call(self):
        name, body = self.name(), [helper.make_node("Softmax", ["a"], ["b"], axis=self.axis())]
        self.functions.append(helper.make_function("own", name, ["a"], ["b"], body, [helper.make_opsetid("", 18)]))
        self.apply(name, domain="own")

    def model(self):
        source = helper.make_tensor_value_info("x", TensorProto.FLOAT, [BATCH, 4, 6])
        result = helper.make_tensor_value_info("y", TensorProto.FLOAT, [None] * len(self.dims))
        graph = helper.make_graph(
            [*self.nodes, helper.make_node("Identity", [self.value], ["y"])], "g", [source], [result], self.constants
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("own", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8, functions=self.functions)


# Those that rearrange axes come twice, since they set the others a harder task.
STEPS = [
    *("transpose", "merge", "part") * 2,
    *("view", "double", "halve", "flip", "shift", "pick", "pick_greatest", "pick_by_row"),
    *("softmax", "normalize", "center", "reduce", "accumulate", "count_along", "scale_by_size", "add_expanded"),
    *("project", "attend", "multiply", "recur", "convolve", "branch", "loop", "call"),
]


def generated(seed, careless_step=None):
    """With a careless step, it is a mutant: that step works on the batch where it would take another axis."""
    return Chain(seed, careless_step).model()


def keeps_samples_apart(model: onnx.ModelProto):
    """Whether the results of a batch are those of its samples alone, joined along some axis. None if it cannot run."""
    batch = np.random.default_rng(0).standard_normal((BATCH_SIZE, 4, 6)).astype(np.float32)
    try:
        session = open_session(model.SerializeToString(), False)
        together, *alone = (session.run(None, {"x": x})[0] for x in (batch, *np.split(batch, BATCH_SIZE)))
    except Exception:  # ONNX Runtime's errors have no common base.
        return None
    joined = (np.concatenate(alone, axis) for axis in range(together.ndim))
    return any(each.shape == together.shape and np.allclose(each, together, 1e-3, 1e-4, True) for each in joined)
