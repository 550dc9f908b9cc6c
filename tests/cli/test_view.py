"""`onnxlint view` as a command. viewer/test opens its page in a browser."""

import json
import re

import numpy as np
import pytest
from hostile import MARKUP, save_chain
from onnx import helper, numpy_helper
from text_models import parse


def document_in(page):
    return json.loads(re.search(r'id="document">(.*?)</script>', page, re.DOTALL)[1])


def view(project, *arguments):
    result = project.run("view", *arguments)
    assert (result.code, result.err) == (0, "")
    return document_in(result.out)


def save_with_weights(project, weights):
    model = parse("g (float[N,256] x) => (float[N,256] y) { y = MatMul(x, w) }")
    model.graph.initializer.append(numpy_helper.from_array(weights, "w"))
    return project.write("model.onnx", model.SerializeToString())


def test_the_findings_are_those_of_check(repository):
    arguments = ["--isolated", "examples/fusion/folded.onnx"]
    document = view(repository, *arguments)
    assert document["findings"] == repository.check(*arguments).findings
    nodes = [document["model"]["nodes"][pointer["node"]]["name"] for pointer in document["pointers"]]
    assert nodes == [finding["location"]["node"] for finding in document["findings"]] != []


def test_the_page_holds_statistics_and_no_weights(project):
    weights = np.random.default_rng(0).normal(size=(256, 256)).astype(np.float32)
    save_with_weights(project, weights)
    document = view(project, "model.onnx")
    assert len(json.dumps(document)) < 2000
    [tensor] = [value["tensor"] for value in document["model"]["values"] if "tensor" in value]
    assert tensor["statistics"]["max"] == weights.max()
    assert tensor["statistics"]["deviation"] == pytest.approx(weights.std(), rel=1e-5)

    skipped = view(project, "model.onnx", "--skip-weights")
    assert "statistics" not in json.dumps(skipped["model"])
    assert "--skip-weights" in skipped["remarks"][0]


def test_small_weights_are_left_out_and_settings_are_shown(project):
    model = parse("""
        g (float[N,2] x) => (float[N] y) <float[2] bias = {0.625, 3}, int64[1] axes = {1}> {
          gain = Constant<value = float[2] {0.375, 5}>()
          shifted = Add(x, bias)
          scaled = Mul(shifted, gain)
          y = ReduceSum<keepdims = 0>(scaled, axes)
        }""")
    project.write("model.onnx", model.SerializeToString())
    described = view(project, "model.onnx")["model"]
    texts = {value["name"]: value["tensor"]["text"] for value in described["values"] if "tensor" in value}
    assert texts == {"bias": "float[2]", "gain": "float[2]", "axes": "int64[1] {1}"}
    assert described["nodes"][0]["attributes"] == ["value = float[2]"]


def test_shapes_and_cost_follow_the_given_sizes(project):
    save_with_weights(project, np.eye(256, dtype=np.float32))
    model = view(project, "model.onnx", "--dim", "N=3")["model"]
    assert model["values"][model["nodes"][0]["outputs"][0]]["type"] == "float[3,256]"
    assert model["flops"] == 2 * 3 * 256 * 256


def test_the_baseline_is_honoured_and_counted(project):
    project.model("model.onnx", unused=["old"])
    project.run("baseline", "model.onnx", "--output", "known.json")
    project.model("model.onnx", unused=["old", "new"])
    document = view(project, "model.onnx", "--baseline", "known.json")
    [pointer] = document["pointers"]
    assert document["model"]["values"][pointer["value"]]["name"] == "new"
    assert "1 in the baseline" in document["summary"]


def test_names_cannot_end_the_document(project):
    save_chain(project, "model.onnx")
    names = {node["name"] for node in view(project, "model.onnx")["model"]["nodes"]}
    assert names >= set(MARKUP)


def test_secrets_are_hidden(project):
    token = "hf_" + "aB3dE6gH9" * 4
    model = parse("g (float[N] x) => (float[N] y) { y = Relu(x) }")
    model.producer_name = token
    model.graph.node[0].name = f"/{token}/Relu"
    model.graph.node[0].attribute.append(helper.make_attribute("key", token))
    project.write("model.onnx", model.SerializeToString())
    text = json.dumps(view(project, "model.onnx"))
    assert "hf_[hidden]" in text
    assert token[3:] not in text


def test_a_file_that_is_no_model_has_a_page_and_exit_code_1(project):
    project.write("model.onnx", "<!DOCTYPE html><html></html>")
    result = project.run("view", "model.onnx", "-o", "page.html")
    [finding] = project.check("model.onnx").findings
    assert result.code == 1
    assert finding["message"] in result.err
    document = document_in((project.folder / "page.html").read_text(encoding="utf-8"))
    assert (document["model"], document["findings"]) == (None, [finding])


@pytest.mark.parametrize("arguments", [["model.onnx"], ["absent.onnx"], ["."], []])
def test_trouble_leaves_the_output_alone(project, arguments):
    before = project.model("model.onnx").read_bytes()
    result = project.run("view", *arguments, "-o", "model.onnx")
    assert result.code == 2
    assert (project.folder / "model.onnx").read_bytes() == before


def test_the_page_carries_the_licence_of_its_layout_library(project):
    project.model("model.onnx")
    page = project.run("view", "model.onnx").out
    assert re.search(
        r"@dagrejs/dagre \S+\nLicence: MIT\n=+\n\nCopyright.*Permission is hereby granted", page, re.DOTALL
    )
