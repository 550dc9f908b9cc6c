"""`inspect` and `dump`."""

import json

import numpy as np
import onnx
import onnx.parser
import pytest

DECODER = """
<ir_version: 8, opset_import: ["" : 17, "local" : 1], producer_name: "maker", producer_version: "1.2">
g (float[batch,seq,4] x, float[batch,past,4] cache, bool flag) => (float[] y) <int64[2] flat = {0, -1}> {
  [join] all = Concat<axis = 1>(cache, x)
  rows = Reshape(all, flat)
  y = If<then_branch = a () => (p) { p = local.Twice(rows) }, else_branch = b () => (q) { q = Neg(rows) }>(flag)
}
<domain: "local", opset_import: ["" : 17]>
Twice (v) => (w) { w = Add(v, v) }
"""


@pytest.fixture
def decoder(project):
    model = onnx.parser.parse_model(DECODER)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.full((40, 50), 0.125, np.float32), "big"))
    project.write("decoder.onnx", model.SerializeToString())
    return model


def test_dump_prints_a_node_a_line_with_shapes_and_without_weights(project, decoder):
    result = project.run("dump", "decoder.onnx")
    lines = [line.strip() for line in result.out.splitlines()]
    assert result.code == 0
    assert "float[batch,seq+past,4] all = Concat<axis = 1>(cache, x)  # join" in lines
    assert "float[batch,4*seq+4*past] q = Neg(rows)" in lines
    assert "float[batch,4*seq+4*past] w = Add(v, v)" in lines
    assert "initializer flat = int64[2] {0, -1}" in lines
    assert "initializer big = float[40,50]" in lines


def test_dump_is_the_same_for_every_form_and_without_external_data(project, decoder):
    expected = project.run("dump", "decoder.onnx").out
    assert project.run("dump", "-", input=decoder.SerializeToString()).out == expected
    onnx.save_model(decoder, project.folder / "decoder.txtpb")
    assert project.run("dump", "decoder.txtpb").out == expected
    onnx.save_model(decoder, project.folder / "split.onnx", save_as_external_data=True, location="gone.data")
    (project.folder / "gone.data").unlink()
    assert project.run("dump", "split.onnx").out == expected


def test_dump_as_json(project, decoder):
    graphs = json.loads(project.run("dump", "--format", "json", "decoder.onnx").out)["graphs"]
    assert [graph["path"] for graph in graphs] == ["main", "main/y.then_branch", "main/y.else_branch", "local.Twice"]
    assert graphs[0]["outputs"] == [{"name": "y", "type": "float", "shape": ["batch", "4*seq+4*past"]}]


def test_inspect(project, decoder):
    report = json.loads(project.run("inspect", "--format", "json", "decoder.onnx").out)
    assert report["producer"] == {"name": "maker", "version": "1.2"}
    assert report["opsets"] == [{"domain": "ai.onnx", "version": 17}, {"domain": "local", "version": 1}]
    assert [value["declared"] for value in report["inputs"]] == ["float[batch,seq,4]", "float[batch,past,4]", "bool"]
    assert report["operators"] == {"Add": 1, "Concat": 1, "If": 1, "Neg": 1, "Reshape": 1, "local.Twice": 1}
    assert (report["parameters"], report["tensor_bytes"]) == (2002, 8016)
    assert report["largest_tensors"][0] == {"name": "big", "type": "float", "shape": [40, 50], "bytes": 8000}

    text = project.run("inspect", "decoder.onnx").out
    assert "2,002 in 2 tensors (7.8 KiB)" in text
    assert "inferred: float[batch,4*seq+4*past]" in text


@pytest.mark.parametrize("command", ["inspect", "dump"])
@pytest.mark.parametrize("form", ["text", "json"])
def test_names_stay_text(project, decoder, command, form):
    hostile = "\n::error::\x1b[31m##[group]\u202e"
    decoder.producer_name = decoder.graph.node[0].name = decoder.graph.initializer[1].name = hostile
    decoder.graph.input[0].type.tensor_type.shape.dim[0].dim_param = decoder.graph.node[1].op_type = hostile
    project.write("hostile.onnx", decoder.SerializeToString())
    out = project.run(command, "--format", form, "hostile.onnx").out
    assert "error" in out
    assert not any(raw in out for raw in ("\x1b", "##[", "\u202e"))
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


@pytest.mark.parametrize("command", ["inspect", "dump"])
def test_what_is_no_model(project, command):
    project.write("page.onnx", "<!DOCTYPE html><html></html>")
    for arguments, code, words in [
        (["page.onnx"], 1, "HTML"),
        (["absent.onnx"], 2, "absent.onnx"),
        (["."], 2, "is a folder"),
        ([], 2, "name a model"),
    ]:
        result = project.run(command, *arguments)
        assert (result.code, result.out) == (code, "")
        assert words in result.err
