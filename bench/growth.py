"""Looks for work that grows faster than the input: times each awkward shape at one size and at ten times that."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from bench_models import OPSET, Builder, make_chain, make_transformer
from contenders import add_program_option, onnxlint
from measure import peak_memory

SHAPE: list[int | str] = ["batch", 4]
CONFIGURATION = ".onnxlint.toml"
PATIENCE_SECONDS = 120
ROUNDS = 7


def chained(b: Builder, size: int, step: Callable[[str], str]) -> onnx.ModelProto:
    x = "input"
    for _ in range(size):
        x = step(x)
    return b.finish("input", x, SHAPE)


def many_uses(size: int) -> onnx.ModelProto:
    b = Builder("uses")
    return chained(b, size, lambda x: b.op("Add", x, "input"))


def many_initializers(size: int) -> onnx.ModelProto:
    b = Builder("initializers")
    return chained(b, size, lambda x: b.op("Add", x, b.weight(4)))


def many_subgraphs(size: int) -> onnx.ModelProto:
    def branch(op_type: str, outer: str) -> onnx.GraphProto:
        result = f"{outer}_{op_type}"
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, SHAPE)
        return helper.make_graph([helper.make_node(op_type, [outer, "input"], [result])], op_type, [], [output])

    b = Builder("subgraphs")
    b.graph.input.append(helper.make_tensor_value_info("flag", TensorProto.BOOL, []))
    return chained(b, size, lambda x: b.op("If", "flag", then_branch=branch("Add", x), else_branch=branch("Mul", x)))


def many_calls(size: int) -> onnx.ModelProto:
    b = Builder("calls")
    b.model.opset_import.append(helper.make_opsetid("local", 1))
    body = [helper.make_node("Relu", ["x"], ["t"]), helper.make_node("Add", ["t", "x"], ["y"])]
    b.model.functions.append(
        helper.make_function("local", "Block", ["x"], ["y"], body, [helper.make_opsetid("", OPSET)])
    )
    return chained(b, size, lambda x: b.op("Block", x, domain="local"))


def many_findings(size: int) -> onnx.ModelProto:
    b = Builder("findings")
    for number in range(size // 2):
        b.op("Neg", "input")
        b.graph.initializer.append(numpy_helper.from_array(np.array([number, 1], np.float32), f"orphan_{number}"))
    return b.finish("input", b.op("Relu", "input"), SHAPE)


def many_pinned_inputs(size: int, dimension: str = "batch_{}") -> onnx.ModelProto:
    b = Builder("pins")
    b.graph.initializer.append(numpy_helper.from_array(np.array([1, 2, 2], np.int64), "target"))
    for number in range(size):
        shape: list[int | str] = [dimension.format(number), 4]
        b.graph.input.append(helper.make_tensor_value_info(f"x_{number}", TensorProto.FLOAT, shape))
        result = b.op("Reshape", f"x_{number}", "target")
        b.graph.output.append(helper.make_tensor_value_info(result, TensorProto.FLOAT, [shape[0], 2, 2]))
    return b.model


def chain_of_old_clips(size: int) -> onnx.ModelProto:
    b = Builder("clips")
    return chained(b, size, lambda x: b.op("Clip", x, min=0.0, max=6.0))


def chain_of_pinned_reshapes(size: int) -> onnx.ModelProto:
    b = Builder("reshapes")
    b.graph.initializer.append(numpy_helper.from_array(np.array([1, 4], np.int64), "target"))
    return chained(b, size, lambda x: b.op("Reshape", x, "target"))


def chain_of_bare_squeezes(size: int) -> onnx.ModelProto:
    b = Builder("squeezes")
    b.graph.initializer.append(numpy_helper.from_array(np.array([1], np.int64), "axes"))
    return chained(b, size, lambda x: b.op("Squeeze", b.op("Unsqueeze", x, "axes")))


def encoder_layers(size: int) -> onnx.ModelProto:
    """Axes are followed through attention, with a free batch and length."""
    return make_transformer(size, 64, "raw_data", 0)


def many_size_conditions(size: int) -> onnx.ModelProto:
    """Each block halves and doubles the length, and so runs only where it is even."""
    b = Builder("conditions")
    scales = b.op("Constant", value=numpy_helper.from_array(np.array([1, 1, 2], np.float32)))
    x = "input"
    for _ in range(size):
        x = b.op("Add", x, b.op("Resize", b.op("MaxPool", x, kernel_shape=[2], strides=[2]), "", scales))
    return b.finish("input", x, ["batch", 4, "length"])


def many_half_norms(size: int) -> onnx.ModelProto:
    """Ranges are followed through normalizations that are spelled out in float16."""
    b = Builder("ranges")
    axes, epsilon = b.constant([-1], np.int64), b.constant(1e-3, np.float16)
    x = b.op("Cast", "input", to=TensorProto.FLOAT16)
    for _ in range(size):
        squares = b.op("ReduceMean", b.op("Mul", x, x), axes)
        x = b.op("Tanh", b.op("Div", x, b.op("Sqrt", b.op("Add", squares, epsilon))))
    return b.finish("input", b.op("Cast", x, to=TensorProto.FLOAT), SHAPE)


def without_findings(size: int) -> onnx.ModelProto:
    """As many nodes and initializers as `many_findings` has, all of them used."""
    b = Builder("findings")
    x = "input"
    for number in range(size // 2):
        b.graph.initializer.append(numpy_helper.from_array(np.array([number, 1], np.float32), f"used_{number}"))
        x = b.op("Add", x, f"used_{number}")
    return b.finish("input", x, ["batch", 2])


def one_file(make: Callable[[int], onnx.ModelProto]) -> Callable[[Path, int], None]:
    return lambda folder, size: onnx.save(make(size), folder / "model.onnx")


def many_files(folder: Path, size: int) -> None:
    content = make_chain(10).SerializeToString()
    for number in range(size):
        (folder / f"{number}.onnx").write_bytes(content)


def many_entries(folder: Path, size: int) -> None:
    many_files(folder, size)
    entries = (f'[[model]]\npath = "{number}.onnx"\nfail-on = "error"\n' for number in range(size))
    (folder / CONFIGURATION).write_text("".join(entries))


FIX_ALL = ["--diff", "--unsafe-fixes"]
CASES: list[tuple[str, Callable[[Path, int], None], int, list[str]]] = [
    ("uses of one value", one_file(many_uses), 100_000, []),
    ("initializers", one_file(many_initializers), 100_000, []),
    ("`If` nodes that read outer values", one_file(many_subgraphs), 10_000, []),
    ("function calls", one_file(many_calls), 10_000, []),
    ("encoder layers", one_file(encoder_layers), 1_000, []),
    ("conditions on a size", one_file(many_size_conditions), 10_000, []),
    ("normalizations in float16", one_file(many_half_norms), 10_000, []),
    ("findings", one_file(many_findings), 100_000, []),
    ("nodes and initializers, as above but without findings", one_file(without_findings), 100_000, []),
    ("fixes, under `--diff`", one_file(many_findings), 100_000, FIX_ALL),
    ("pinned inputs", one_file(many_pinned_inputs), 10_000, []),
    ("pinned inputs, too many to fix", one_file(many_pinned_inputs), 10_000, FIX_ALL),
    ("pinned inputs of one batch, fixed", one_file(lambda size: many_pinned_inputs(size, "batch")), 10_000, FIX_ALL),
    ("chained fixes of `Clip`", one_file(chain_of_old_clips), 10_000, FIX_ALL),
    ("chained fixes of `Reshape`", one_file(chain_of_pinned_reshapes), 10_000, FIX_ALL),
    ("chained fixes of `Squeeze`", one_file(chain_of_bare_squeezes), 10_000, FIX_ALL),
    ("files", many_files, 10_000, []),
    ("files, each with its `[[model]]` entry", many_entries, 10_000, []),
]


def measure(
    program: Path, write: Callable[[Path, int], None], size: int, flags: list[str]
) -> tuple[list[float], list[float]]:
    """The median times and the peaks of memory, at a tenth of the size and at all of it."""
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        runs = []
        for folder, count in ((small, size // 10), (large, size)):
            write(Path(folder), count)
            configuration = Path(folder, CONFIGURATION)
            runs.append((onnxlint(program, *flags, config=configuration if configuration.exists() else None), folder))
        # Taking turns spreads a change in the machine's speed over both sizes.
        rounds = [[contender.processor_seconds(folder) for contender, folder in runs] for _ in range(ROUNDS)]
        peaks = [float(peak_memory(contender.on([folder]), PATIENCE_SECONDS)[0]) for contender, folder in runs]
    return [statistics.median(times) for times in zip(*rounds, strict=True)], peaks


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench growth", description=__doc__)
    add_program_option(parser)
    parser.add_argument("-k", default="", metavar="WORDS", help="only the rows whose title has these words")
    args = parser.parse_args()
    print("| Input | A tenth of it | All of it | Ratio of times | Of memory |\n|---|--:|--:|--:|--:|")
    for title, write, size, flags in (case for case in CASES if args.k in case[0]):
        times, peaks = measure(args.onnxlint, write, size, flags)
        cells = [f"{seconds * 1000:,.0f} ms" for seconds in times] + [f"{b / a:.1f}" for a, b in (times, peaks)]
        print(f"| {size:,} {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
