"""Models whose names, paths and stack traces could break a report."""

import os

from onnx import TensorProto, helper

NOT_UTF8 = b"\xff\xc0\xaf\xe2\x82"
# Protobuf's Python library takes only UTF-8, so `save_model` swaps this for as many bad bytes.
STAND_IN = "@" * len(NOT_UTF8)
# Each of these is printable, so a reader must get it back exactly.
MARKUP = [
    "{0} {} }{",
    'quote" back\\slash',
    "größe_图像",
    "</script></pre></svg><script>document.title='owned'</script>",
    '"><img src=x onerror="document.title=\'owned\'">',
    "]]> <!-- &amp; &#60; 100%0A, a:b",
    "| *x* _y_ ~z~ $1$ :tada: @team #1 www.example.invalid",
    'n"] --> direction TB %%{init}%% #quot; end',
]
NAMES = [
    "a\n::error::forged\r\n",
    "\x1b[2J\x1b]0;title\x07\x00\x9b",
    "##[error]forged",
    "##vso[task.complete]",
    "[click](https://example.invalid) <b>`",
    "` ![a](https://example.invalid) <i> @team **b** `` ```",
    "evil\u202egnp\u2028\ufffe",
    STAND_IN,
    *MARKUP,
]
PATHS = [
    "with space.onnx",
    "#1 100%25?.onnx",
    "c:d,e.onnx",
    "模型/größe.onnx",
    "::error::forged.onnx",
    " ::stop-commands::x.onnx",
    "##[group]{0}.onnx",
    '<b>|`&".onnx',
    "line\nbreak\x1b[31m\u202e\x9b.onnx",
]
PATH_NOT_UTF8 = os.fsdecode(b"caf\xe9.onnx")


def declare(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N", 3])


def save_graph(path, nodes, inputs=("x",), initializers=(), metadata=None):
    """The nodes lead to the output `y`."""
    graph = helper.make_graph(nodes, "g", [declare(name) for name in inputs], [declare("y")], initializers)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)
    helper.set_model_props(model, metadata or {})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.SerializeToString().replace(STAND_IN.encode(), NOT_UTF8))


def save_model(path, unused_inputs):
    save_graph(path, [helper.make_node("Relu", ["x"], ["y"])], ["x", *unused_inputs])


def random_node(name, source, result, trace=None):
    """A node that gets a `random-operator` note."""
    node = helper.make_node("RandomNormalLike", [source], [result], name)
    if trace:
        node.metadata_props.add(key="pkg.torch.onnx.stack_trace", value=trace)
    return node


def save_chain(project, path):
    """A row of random nodes, one for each of NAMES, whose traces lead to lines of Python that hold MARKUP."""
    project.write("src/a b.py", "".join(f"{line}\n" for line in MARKUP))
    values = ["x", *(f"v{index}" for index in range(1, len(NAMES))), "y"]
    frames = [f'File "/home/src/a b.py", line {1 + index % len(MARKUP)}, in <module>' for index in range(len(NAMES))]
    frames[0] = 'File "/home/<b>`@team.py", line 1, in <i>'
    nodes = [random_node(*each) for each in zip(NAMES, values, values[1:], frames, strict=False)]
    save_graph(project.folder / path, nodes, metadata={name: name for name in NAMES})
