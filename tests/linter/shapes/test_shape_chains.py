"""Random chains of shape arithmetic, valid at every size, are inferred as ONNX Runtime computes them."""

import os
import random

import pytest
from oracle.shapes import compare_shapes
from text_models import parse

SEEDS = range(100, 100 + int(os.environ.get("ONNXLINT_CHAIN_SEEDS", "25")))
SIZES = [{"n": 1, "m": 1}, {"n": 2, "m": 7}, {"n": 5, "m": 3}, {"n": 12, "m": 13}]
FAR = [2**63 - 1, -(2**63), 2**31 - 2, -(10**9)]


class Chain:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.tensors = ["x"]  # All of rank 3.

    def add(self, text):
        self.lines.append(f"v{len(self.lines)} = {text}")
        return f"v{len(self.lines) - 1}"

    def ints(self, *values):
        return self.add(f"Constant<value_ints = {list(values)}>()")

    def number(self, depth=2):
        """A vector of one integer."""
        pick = self.random
        if depth == 0:
            if pick.random() < 0.3:
                return self.ints(pick.randint(-4, 6))
            return self.add(
                f"Gather({self.add(f'Shape({pick.choice(self.tensors)})')}, {self.ints(pick.randint(-3, 2))})"
            )
        a, b = self.number(depth - 1), self.number(pick.randrange(depth))
        match pick.randrange(6):
            case 0 | 1:
                return self.add(f"{pick.choice(['Add', 'Sub', 'Min', 'Max'])}({a}, {b})")
            case 2:
                return self.add(f"{pick.choice(['Div', 'Mod', 'Mul'])}({a}, {self.ints(pick.choice([-3, -1, 2, 3]))})")
            case 3:
                test = self.add(f"{pick.choice(['Equal', 'Less', 'GreaterOrEqual'])}({a}, {b})")
                return self.add(f"Where({test}, {a}, {self.number(0)})")
            case 4:
                return self.add(f"{pick.choice(['Neg', 'Abs'])}({a})")
        scale = self.add(f"Constant<value_floats = [{pick.choice([0.5, 1.5, 2.0, 3.0, -0.25, 0.1])}]>()")
        real = self.add(f"{pick.choice(['Mul', 'Div', 'Add'])}({self.add(f'Cast<to = 1>({a})')}, {scale})")
        rounding = pick.choice(["Floor", "Ceil", None])
        return self.add(f"Cast<to = 7>({self.add(f'{rounding}({real})') if rounding else real})")

    def small(self):
        return self.add(f"Min({self.add(f'Abs({self.number()})')}, {self.ints(9)})")

    def bound(self):
        return (
            self.ints(self.random.choice(FAR)) if self.random.random() < 0.25 else self.number(self.random.randrange(3))
        )

    def step(self):
        pick = self.random
        x, axis = pick.choice(self.tensors), pick.randint(-3, 2)
        match pick.randrange(7):
            case 0 | 1:
                step = self.ints(pick.choice([1, 1, 2, 3, -1, -2]))
                self.tensors.append(self.add(f"Slice({x}, {self.bound()}, {self.bound()}, {self.ints(axis)}, {step})"))
            case 2:
                self.tensors.append(self.add(f"Concat<axis = {axis}>({x}, {x})"))
            case 3:
                pads = self.add(
                    f"Concat<axis = 0>({self.small()}, {self.ints(0, 1, 0)}, {self.small()}, {self.ints(2)})"
                )
                self.tensors.append(self.add(f"Pad({x}, {pads})"))
            case 4:
                first, last = (self.add(f"Squeeze({self.number()})") for _ in range(2))
                step = self.add(f"Constant<value_int = {pick.choice([1, 2, -1, -3])}>()")
                self.add(f"Range({first}, {last}, {step})")
            case 5:
                self.add(f"ConstantOfShape({self.add(f'Abs({self.number(3)})')})")
            case _:
                filled = self.add(
                    f"Pad({x}, {self.ints(1, 1, 1, 0, 0, 0)})"
                )  # An empty tensor cannot be reshaped by -1.
                target = self.add(
                    f"Concat<axis = 0>({self.ints(-1)}, {self.add(f'Shape<start = 2>({filled})')}, {self.ints(1)})"
                )
                self.add(f"Reshape({filled}, {target})")

    def model(self):
        for _ in range(12):
            self.step()
        body = "\n".join(self.lines)
        return parse(f"g (float[n,m,4] x) => (float[n,m,4] y) {{ {body} y = Relu(x) }}", opset=18)


@pytest.mark.parametrize("seed", SEEDS)
def test_chain(project, seed):
    path = project.write("chain.onnx", Chain(seed).model().SerializeToString())
    shapes = compare_shapes(project.binary, path, *SIZES)
    assert shapes.wrong == []
    assert len(shapes.right) > len(shapes.unknown)
    assert project.check("--select", "validity,pinned-dimension", "chain.onnx").findings == []
