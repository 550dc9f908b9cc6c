"""ONNX Runtime's own operators: against every release without a target, and against one release with it."""

import json

import pytest
from oracle.fused import FUSED
from oracle.samples import SIZES, model_of
from oracle.shapes import compare_shapes
from text_models import parse

PACKED = "float[N,32] x, uint8[4,2,8] w, float[4,2] s"
# `bits` has a default since 1.23, and the weights may be int32 from 1.18 to 1.22.
SINCE_1_23 = (PACKED, "MatMulNBits<K=32, N=4, block_size=16>(x, w, s)")
UP_TO_1_22 = (PACKED.replace("uint8[4,2,8]", "int32[4,2,2]"), "MatMulNBits<K=32, N=4, bits=4, block_size=16>(x, w, s)")


def save(project, inputs, call):
    graph = f"g ({inputs}) => (float[N,?] y) {{ [n] y = com.microsoft.{call} }}"
    project.write("m.onnx", parse(graph, 17, 8, imports=', "com.microsoft" : 1').SerializeToString())


def matrix(project, *targets):
    result = project.run("targets", "--format=json", *(f"--target={each}" for each in targets), "m.onnx")
    (model,) = json.loads(result.out)["models"]
    return [each["verdict"] for each in model["targets"]], model.get("oldest_onnxruntime")


@pytest.mark.parametrize("name", FUSED)
def test_every_size_is_known_and_right(project, name):
    path = project.write("model.onnx", model_of(*FUSED[name]).SerializeToString())
    comparison = compare_shapes(project.binary, path, *SIZES)
    assert comparison.right
    assert not comparison.wrong
    assert not comparison.unknown


def test_a_form_that_some_release_takes_is_an_error_only_for_the_others(project):
    save(project, *UP_TO_1_22)
    assert project.check("m.onnx").rules == []
    save(project, *SINCE_1_23)
    assert project.check("m.onnx").rules == project.check("--target", "onnxruntime:1.23", "m.onnx").rules == []
    (finding,) = project.check("--target", "onnxruntime:1.22", "m.onnx").findings
    assert (finding["rule"], finding["severity"]) == ("unsupported-usage", "error")
    assert finding["help"] == "it needs ONNX Runtime 1.23 or later"
    assert matrix(project, "onnxruntime:1.22", "onnxruntime:1.23") == (["fails", "runs"], "1.23")


@pytest.mark.parametrize("opset", [0, 17])
def test_the_domain_has_one_opset(project, opset):
    graph = "g (float[N] x) => (float[N] y) { y = com.microsoft.Gelu(x) }"
    project.write("m.onnx", parse(graph, 17, 8, imports=f', "com.microsoft" : {opset}').SerializeToString())
    assert project.check("m.onnx").rules == project.check("--target=onnxruntime", "m.onnx").rules == ["opset-mismatch"]


def test_what_no_one_release_takes_is_an_error(project):
    save(project, UP_TO_1_22[0], SINCE_1_23[1])
    assert [each["severity"] for each in project.check("m.onnx").findings] == ["error"]


@pytest.mark.parametrize(
    ("inputs", "call", "rule"),
    [
        ("float[N,8] x, float16[8] b", "BiasGelu(x, b)", "type-mismatch"),
        ("float[N,2,8] x", "MultiHeadAttention(x, x, x)", "invalid-attribute"),
        ("float[N,8] x", "BiasGelu(x)", "wrong-arity"),
        (PACKED, "MatMulNBits<K=32, N=4, bits=4, block_size=32>(x, w, s)", "shape-mismatch"),
    ],
)
def test_a_fault_in_every_release_is_one_finding_and_fails_the_matrix(project, inputs, call, rule):
    save(project, inputs, call)
    assert project.check("m.onnx").rules == project.check("--target", "onnxruntime", "m.onnx").rules == [rule]
    assert matrix(project, "onnxruntime", "onnxruntime-cuda") == (["fails", "fails"], None)


@pytest.mark.parametrize(
    "profile", ['extends = "onnxruntime:1.22"', 'fallback = "onnxruntime:1.22"\nunlisted = "supported"']
)
def test_a_profile_that_builds_on_a_release_has_its_schemas(project, profile):
    save(project, *SINCE_1_23)
    project.write("board.toml", f"format = 1\n{profile}")
    (finding,) = project.check("--target", "board.toml", "m.onnx").findings
    assert (finding["rule"], "`bits`" in finding["message"]) == ("unsupported-usage", True)


def test_a_profile_cannot_ask_for_the_schemas_of_an_unknown_release(project):
    save(project, *SINCE_1_23)
    project.write("board.toml", 'format = 1\nreleases = ["0.9"]\nschemas = "onnxruntime"')
    result = project.run("--target", "board.toml", "m.onnx")
    assert (result.code, "board.toml:3" in result.err, "`0.9` are not known" in result.err) == (2, True, True)


def test_a_misspelt_operator_is_one_finding(project):
    save(project, "float[N,8] x", "FastGleu(x)")
    for options, expected in [
        ([], ("unknown-operator", "warning")),
        (["--target=onnxruntime"], ("unsupported-operator", "error")),
    ]:
        (finding,) = project.check(*options, "m.onnx").findings
        assert (finding["rule"], finding["severity"]) == expected
        assert finding["help"] == "did you mean `FastGelu`?"
    project.write("own.toml", 'format = 1\nextends = "onnxruntime"\n[operators]\n"com.microsoft.FastGleu" = true')
    assert project.check("--target=own.toml", "m.onnx").rules == []
