"""Python plugins: what a rule sees of a model, and how a plugin is found."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

MODEL = """<ir_version: 8, opset_import: ["" : 17, "my" : 1], producer_name: "me", metadata_props: ["k" : "v"]>
g (float[N,3] x, bool flag) => (float[] y, int64[2] size) <float[3] w = {1, 2, 3}> {
  [join] a = Concat<axis = 0>(x, x)
  [leaky] b = LeakyRelu(a)
  [clip] c = Clip(b, "", top)
  top = Constant<value_float = 0.1>()
  size = Shape(c)
  [column] w2 = Unsqueeze(w, axes)
  axes = Constant<value = int64[1] {1}>()
  [call] d = my.Act<slope = 0.5>(c)
  [foreign] e = my.Thing<names = ["p", "q"], gains = [1.5, 2.0]>(d)
  [gate] y = If(flag) <
    then_branch = t () => (float[] r) { [inner] r = Add(e, w) },
    else_branch = f () => (float[] s) { s = Abs(e) }>
}
<domain: "my", opset_import: ["" : 17]>
Act <slope> (p) => (q) { [body] q = LeakyRelu<alpha: float = @slope>(p) }
"""


def plugin(body, details=""):
    head = f'from onnxlint.plugin import *\n@model_rule("a/b", {details})\ndef rule(model, context):\n'
    return head + textwrap.indent(textwrap.dedent(body), "    ")


def run(project, source, model="m.onnxtxt", *flags, **options):
    project.write("rules.py", source)
    result = project.check(model, "--plugin", "rules.py", "--select", "a/*", *flags, **options)
    assert result.code in (0, 1), result.err + result.out
    return result


def said(result):
    return [finding["message"] for finding in result.findings]


def test_a_rule_sees_the_analysed_graph(project):
    project.write("m.onnxtxt", MODEL)
    body = """
        nodes = {node.name: node for node in model.nodes}
        values = {value.name: value for value in model.values}
        assert (model.ir_version, dict(model.opsets)) == (8, {"": 17, "my": 1})
        assert (model.producer_name, dict(model.metadata), model.path) == ("me", {"k": "v"}, "m.onnxtxt")
        assert [value.name for value in model.graph.inputs + model.graph.initializers] == ["x", "flag", "w"]
        assert sorted(graph.role for graph in model.graphs) == ["function", "main", "subgraph", "subgraph"]

        assert (values["b"].element_type, values["b"].shape, values["b"].rank) == ("float", ("2*N", 3), 2)
        assert (values["e"].type, values["e"].shape, values["e"].rank) == (None, None, None)
        assert values["size"].elements == ("2*N", 3) and values["size"].numpy() is None
        assert values["x"].consumers == (nodes["join"],) and values["x"].producer is None
        assert values["a"].producer is nodes["join"] and nodes["inner"] in values["w"].consumers
        assert values["w2"].is_constant and not values["a"].is_constant
        assert values["x"].is_input and values["y"].is_output and not values["w"].is_input
        assert nodes["join"].is_live and not nodes["column"].is_live and not nodes["column"].affects_results
        assert values["w2"].numpy().tolist() == [[1], [2], [3]]
        assert values["top"].numpy().dtype == "float32" and abs(values["top"].numpy() - 0.1) < 1e-8

        assert nodes["clip"].inputs == (values["b"], None, values["top"])
        assert nodes["clip"].input(-1) is values["top"] and nodes["clip"].input(3) is nodes["clip"].input(-4) is None
        leaky = nodes["leaky"]
        assert (leaky.real("alpha"), leaky.integer("alpha"), leaky.version) == (0.01, None, 16)
        assert dict(nodes["foreign"].attributes) == {"names": ("p", "q"), "gains": (1.5, 2.0)}
        assert (nodes["foreign"].operator, nodes["foreign"].domain, nodes["foreign"].opset) == ("my.Thing", "my", 1)
        assert nodes["call"].body is nodes["body"].graph and nodes["body"].real("alpha") is None
        assert nodes["gate"].attributes["then_branch"].nodes == (nodes["inner"],)
        assert nodes["inner"].graph.owner is nodes["gate"]
        for change in ("nodes['join'].name = 'z'", "model.metadata['k'] = 'z'", "values['x'].extra = 1"):
            try:
                exec(change)
            except (AttributeError, TypeError):
                continue
            raise AssertionError(change)
        context.report(nodes["inner"].graph, f"{nodes['inner']}, {values['size'].producer}, {nodes['inner'].graph}")
    """
    assert said(run(project, plugin(body))) == [
        "`Add` node `inner`, the `Shape` node that writes `size`, `then_branch` of `If` node `gate`"
    ]


def test_options_keep_their_types_and_findings_their_parts(project):
    project.write("m.onnxtxt", MODEL)
    project.write(".onnxlint.toml", '[rules."a/b"]\nlow = -2\nnames = ["é"]\nis-on = true')
    source = """
from __future__ import annotations
from onnxlint.plugin import graph_rule, node_rule

@node_rule("a/b", operators=["ai.onnx.LeakyRelu"], severity="error")
def check(node, context, *, low: float = 0, most=3, names=(), is_on=False):
    context.report(node.output(0), repr((low, most, names, is_on)), notes=["n"], help="h", severity="note", subject="s")

@graph_rule("a/c")
def check(graph, context):
    if graph.role == "function":
        context.report(graph, graph.path)
"""
    first, *rest = run(project, source).findings
    assert first["message"] == "(-2.0, 3, ('é',), True)"
    assert [first[key] for key in ("notes", "help", "severity", "subject")] == [["n"], "h", "note", "s"]
    assert (first["location"]["value"], first["location"]["line"]) == ("b", 4)
    assert [(each["rule"], each["location"]["graph"]) for each in rest] == [("a/c", "my.Act"), ("a/b", "my.Act")]


def test_nodes_are_named_as_by_any_other_rule_whatever_their_bytes(project):
    model = onnx.parser.parse_model(MODEL)
    model.graph.node[0].name = "x" + "é" * 200 + "y"
    model.graph.node[1].name = 'bad@@\n"\x1b\u202e'
    project.write("m.onnx", model.SerializeToString().replace(b"@@", b"\xff\xc0"))
    project.write(".onnxlint.toml", '[[custom]]\nid = "a/toml"\nmessage = "{node}"\nmatch = {}')
    findings = run(project, plugin("for node in model.nodes: context.report(node, str(node))"), "m.onnx").findings
    python, toml = ([each["message"] for each in findings if each["rule"] == rule] for rule in ("a/b", "a/toml"))
    assert len(python) == 13
    assert python == toml


def every_kind_of_tensor():
    for name, number in TensorProto.DataType.items():
        if name in ("UNDEFINED", "STRING"):
            continue
        dtype = helper.tensor_dtype_to_np_dtype(number)
        bits = 2 if name.endswith("INT2") else 4 if re.search("INT4|FLOAT4", name) else 6 if "FLOAT6" in name else 8
        if name == "BOOL":
            array = np.array([True, False, True])
        elif dtype.itemsize == 1:
            array = (np.arange(257) % 2**bits).astype(np.uint8).view(dtype)  # Every code, and an odd count.
        else:
            array = np.array([[0, 1, 2.5], [7, 100, 3]]).astype(dtype)
        yield numpy_helper.from_array(array, name)
    yield helper.make_tensor("typed", TensorProto.INT64, [2], [-1, 2**40])
    yield helper.make_tensor("empty", TensorProto.FLOAT, [0, 3], [])
    yield numpy_helper.from_array(np.arange(100_000, dtype=np.float32), "long")


@pytest.mark.parametrize("is_external", [False, True])
def test_tensors_arrive_as_onnx_reads_them(project, is_external):
    tensors = list(every_kind_of_tensor())
    expected = {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors}
    words = helper.make_tensor("words", TensorProto.STRING, [2], [b"", b"a\nb"])
    model = helper.make_model(helper.make_graph([], "g", [], [], [*tensors, words]))
    onnx.save(model, project.folder / "m.onnx", save_as_external_data=is_external, size_threshold=0)
    body = """
        import numpy
        arrays = {tensor.name: tensor.numpy() for tensor in model.tensors}
        assert arrays.pop("words").tolist() == [b"", b"a\\nb"]
        numpy.savez("seen.npz", **arrays)
    """
    run(project, plugin(body), "m.onnx")
    seen = np.load(project.folder / "seen.npz")
    assert len(seen) == len(expected) > 25
    for name, array in expected.items():
        np.testing.assert_array_equal(seen[name].astype(np.complex128), array.astype(np.complex128), name, strict=True)


def test_statistics_come_from_the_shared_pass_and_missing_data_is_none(project):
    weights = numpy_helper.from_array(np.array([0, 2, 4, np.nan, -np.inf], np.float32), "w")
    lost = TensorProto(name="lost", data_type=1, dims=[2], data_location=TensorProto.EXTERNAL)
    lost.external_data.add(key="location", value="lost.data")
    project.write("m.onnx", helper.make_model(helper.make_graph([], "g", [], [], [weights, lost])).SerializeToString())
    body = """
        weights, lost = model.tensors
        s = weights.statistics()
        seen = (s.count, s.min, s.max, s.mean, s.zeros, s.nans, s.negative_infinities, len(s.hash))
        context.report(model, repr(seen))
        assert lost.is_external and lost.statistics() is None and lost.numpy() is None
    """
    source = plugin(body, "reads_weights=True")
    assert "(5, 0.0, 4.0, 2.0, 1, 1, 1, 32)" in said(
        run(project, source, "m.onnx", "--select", "missing-external-data")
    )
    assert said(run(project, source, "m.onnx", "--select", "unused-input", "--skip-weights")) == []


def test_printing_does_not_disturb_the_report(project):
    project.model("m.onnx")
    body = """
        import os, sys
        print('{"type": "done"}')
        os.system("echo from a shell")
        context.report(model, repr(sys.stdin.read()))
    """
    result = run(project, "print('on import')\n" + plugin(body), "m.onnx", input=b"not for the plugin")
    assert said(result) == ["''"]
    assert result.err == 'on import\non import\n{"type": "done"}\nfrom a shell\n'


def test_one_process_serves_many_models(project):
    for name in "abc":
        project.model(f"{name}.onnx")
    source = plugin("import os\ncontext.report(model, f'{model.path} {os.getpid()}')")
    paths, processes = zip(*(message.split() for message in said(run(project, source, ".", "-j1"))), strict=True)
    assert [os.path.basename(path) for path in paths] == ["a.onnx", "b.onnx", "c.onnx"]
    assert len(set(processes)) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plugin_may_be_saved_on_windows_and_import_its_neighbours(project, encoding):
    project.model("m.onnx")
    project.write("words.py", "WORD = 'hello'")
    source = plugin("import words\ncontext.report(model, words.WORD + ' é')").replace("\n", "\r\n")
    assert said(run(project, source.encode(encoding), "m.onnx")) == ["hello é"]


def test_an_installed_package_is_enabled_only_by_name(project):
    project.model("m.onnx")
    project.write("site/acme_rules.py", plugin("context.report(model, 'installed')"))
    project.write("site/acme-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: acme\nVersion: 1\n")
    project.write("site/acme-1.dist-info/entry_points.txt", "[onnxlint.plugins]\nacme = acme_rules\n")
    installed = {"PYTHONPATH": str(project.folder / "site")}
    assert said(project.check("m.onnx", env=installed)) == []
    assert said(project.check("m.onnx", "--plugin", "acme", env=installed)) == ["installed"]
    for result, complaint in [
        (project.check("m.onnx", "--plugin", "acne", env=installed), "only `acme`"),
        (project.check("../m.onnx", "--plugin", "acme", cwd="site"), "offers a plugin of that name"),
    ]:
        assert result.code == 2
        assert complaint in result.err


def test_the_right_interpreter_is_used(project, repository, monkeypatch):
    project.model("m.onnx")
    source = plugin("import os\ncontext.report(model, os.environ.get('VIA', 'direct'))")
    for name in ("chosen/python3", "path/python3", "venv/bin/python3.12"):
        project.write(name, f'#!/bin/sh\nVIA={name.split("/")[0]} exec "{sys.executable}" "$@"').chmod(0o755)
    monkeypatch.delenv("ONNXLINT_PYTHON")
    path = {"PATH": str(project.folder / "path")}
    assert said(run(project, source, "m.onnx", env=path)) == ["path"]
    assert said(run(project, source, "m.onnx", env=path | {"ONNXLINT_PYTHON": "chosen/python3"})) == ["chosen"]

    installed = project.write("venv/lib/python3.12/site-packages/onnxlint/_bundle/bin/onnxlint", "")
    shutil.copy(project.binary, installed)
    assert said(run(type(project)(str(installed), project.folder), source, "m.onnx", env=path)) == ["venv"]

    package = {"PYTHONPATH": str(repository.folder / "python"), "ONNXLINT_BINARY": project.binary}
    command = [sys.executable, "-m", "onnxlint", "m.onnx", "--plugin", "rules.py", "--format=json"]
    done = subprocess.run(command, cwd=project.folder, env=path | package, capture_output=True, check=False)
    assert json.loads(done.stdout)["files"][0]["findings"][0]["message"] == "direct"

    for environment in ({"PATH": "/nowhere"}, {"ONNXLINT_PYTHON": "/nowhere/python"}):
        result = project.check("m.onnx", "--plugin", "rules.py", env=environment)
        assert result.code == 2
        assert "ONNXLINT_PYTHON" in result.err
