"""What each system does in its own way: workers, their limits, replacing files, plugins and vector instructions."""

import json
import os
import subprocess

import numpy as np
import onnx
import pytest
from checkout import BINARY, ROOT
from onnx import TensorProto, helper, numpy_helper
from text_models import parse

from devtool import platforms

PLATFORM = platforms.named(os.environ["ONNXLINT_PLATFORM"])
RULE = """import os, time
from onnxlint.plugin import node_rule

@node_rule("acme/rule", reads_weights=True)
def rule(node, context):
    {}
"""


def test_every_fixture_of_the_rules_passes():
    done = subprocess.run([BINARY, "test", "tests/rules"], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout


def test_several_workers_give_the_report_of_one(project):
    for index in range(6):
        project.model(f"m/{index}.onnx", unused=[f"spare{each}" for each in range(index * 400)])
    alone = project.check("m", "--jobs", "1")
    assert len(alone.files) == 6
    assert project.check("m", "--jobs", "3") == alone


def test_a_model_comes_through_a_pipe_or_a_file_on_standard_input(project):
    model = project.model("a.onnx", unused=["mask"])
    assert project.check("-", input=model.read_bytes()).rules == ["unused-input"]
    with model.open("rb") as stream:
        assert project.check("-", stdin=stream).rules == ["unused-input"]


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ("time-limit = 0.001", "time limit of 0.001 s"),
        pytest.param("memory-limit = 2", "limit of 2 MiB", marks=pytest.mark.not_under_qemu),
    ],
)
def test_a_limit_stops_one_file_and_the_others_finish(project, limit, said):
    nodes = [helper.make_node("Relu", [f"v{index}"], [f"v{index + 1}"]) for index in range(400_000)]
    first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N"]) for name in ("v0", "v400000"))
    project.write("chain.onnx", helper.make_model(helper.make_graph(nodes, "g", [first], [last])).SerializeToString())
    project.model("small.onnx", unused=["mask"])
    project.write(".onnxlint.toml", f"[[model]]\npath = 'chain.onnx'\n{limit}")
    result = project.check(".", "--jobs", "1")
    assert (result.code, result.rules) == (2, ["incomplete-analysis", "unused-input"])
    assert said in result.findings[0]["message"]


def test_a_fix_replaces_the_file_and_leaves_no_other(project):
    model = parse("g (float[N] x) => (float[N] y) { y = Relu(x)  dead = Abs(x) }")
    path = project.write("größe/m.onnx", model.SerializeToString())
    assert project.run("--fix", "größe/m.onnx").err == ""
    assert [node.op_type for node in onnx.load(path).graph.node] == ["Relu"]
    assert os.listdir(path.parent) == ["m.onnx"]
    assert project.run("größe/m.onnx", "--fix", "--fix-output", "copy.onnx").err == ""
    assert onnx.load(project.folder / "copy.onnx").graph == onnx.load(path).graph


@pytest.mark.parametrize("kind", [np.float32, np.float16, np.int8])
def test_the_vector_kernels_agree_with_numpy(project, kind):
    values = (np.random.default_rng(1).standard_normal(100_003) * 20).astype(kind)
    model = parse("g (float[N] x) => (float[N] y) { c = Cast<to = 1>(w)  y = Mul(x, c) }")
    model.graph.initializer.append(numpy_helper.from_array(values, "w"))
    project.write("m.onnx", model.SerializeToString())
    project.write(
        "rules.py",
        RULE.format(
            "node.op_type == 'Cast' and context.report(node, repr(tuple("
            "getattr(node.inputs[0].tensor.statistics(), name) for name in ('min', 'max', 'mean'))))"
        ),
    )
    [message] = [
        each["message"] for each in project.check("m.onnx", "--plugin=rules.py", "--select=acme/rule").findings
    ]
    assert json.loads(f"[{message[1:-1]}]") == pytest.approx(
        [values.min(), values.max(), values.mean(dtype=float)], abs=1e-4
    )


@pytest.mark.parametrize(
    ("statement", "said"),
    [("context.report(node, 'größe')", "größe"), ("os._exit(3)", "exit code 3"), ("time.sleep(600)", "time limit")],
)
def test_a_python_plugin(project, statement, said):
    project.model("m.onnx")
    project.write("rules.py", RULE.format(statement))
    result = project.run("m.onnx", "--plugin", "rules.py", "--time-limit", "20")
    assert said in result.out + result.err


@pytest.fixture(scope="module")
def native_plugin(tmp_path_factory):
    library = tmp_path_factory.mktemp("plugin") / ("plugin.dll" if PLATFORM == platforms.WINDOWS else "plugin.so")
    compiler = [
        platforms.zig_program(),
        "cc",
        "-target",
        PLATFORM.zig_target,
        "-shared",
        "-s",
        "-fno-sanitize=undefined",
    ]
    sources = [f"-I{ROOT / 'plugins/sdk/include'}", ROOT / "tests/platforms/portable_plugin.c"]
    subprocess.run([*compiler, *sources, "-o", library], env=os.environ | platforms.zig_variables(), check=True)
    return library


@pytest.mark.parametrize(
    ("fault", "said"),
    [("", "seen by C"), ("crash", "crashed ("), ("abort", "Abort"), ("recurse", "stack"), ("hang", "time limit")],
)
def test_a_native_plugin_and_the_last_words_of_its_worker(project, native_plugin, fault, said):
    project.model("m.onnx")
    project.write(native_plugin.name, native_plugin.read_bytes())
    result = project.run("m.onnx", "--plugin", native_plugin.name, "--time-limit", "10", env={"FAULT": fault})
    assert said in result.out + result.err
    assert "Relu" in result.out
