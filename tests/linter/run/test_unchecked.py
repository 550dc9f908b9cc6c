"""What was not checked shows in every format, and is never a clean pass."""

import json

import onnx
import pytest
from native_plugins import SURVEY
from text_models import parse

import onnxlint

FORMATS = ["text", "concise", "json", "sarif", "sarif-strict", "github", "gitlab", "junit", "markdown", "html"]
NANS = b"\xff" * 8


def external_model(location="w.data"):
    text = f'g (float[N,2] x) => (float[N,2] y) <float[2] w = ["location" : "{location}"]> {{ y = Mul(x, w) }}'
    return parse(text).SerializeToString()


def wide_model():
    return parse(f"g (float[N{',1' * 64}] x) => (int64 y) {{ a = Relu(x) y = Size(a) }}").SerializeToString()


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", ["check", "audit"])
@pytest.mark.parametrize(
    ("model", "path", "words", "code"),
    [
        (external_model(), "m.onnx", "weights whose data file is missing", 2),
        (external_model(), "-", "weights, since the model has no folder", 2),
        (wide_model(), "m.onnx", "tensors with more than 64 axes", 0),
    ],
    ids=["missing", "stream", "budget"],
)
def test_every_format_says_what_was_not_checked(project, form, command, model, path, words, code):
    project.write("m.onnx", model)
    result = project.run(command, "--select", "non-finite-weight,shape-mismatch", "--format", form, path, input=model)
    assert words in result.out
    assert "no findings" not in result.out
    assert 'class="clean"' not in result.out
    assert 'name="lint"></testcase>' not in result.out
    assert result.code == code


@pytest.mark.parametrize(
    ("location", "content", "words"),
    [
        ("w.data", None, "missing"),
        ("w.data", NANS[:7], "does not fit"),
        ("w.data", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 8\n", "unreadable"),
        ("../w.data", NANS, "unsafe"),
    ],
    ids=["missing", "short", "pointer", "unsafe"],
)
def test_weights_out_of_reach_fail_once_whichever_rules_are_on(project, location, content, words):
    project.write("models/m.onnx", external_model(location))
    if content:
        project.write(f"models/{location}", content)
    cause = "unsafe-external-path" if words == "unsafe" else "missing-external-data"
    for flags, code, rule in [
        ([], 1, cause),
        (["--ignore", cause], 2, "incomplete-analysis"),
        (["--select", "zero-divisor,non-finite-weight", "--fail-on", "never"], 2, "incomplete-analysis"),
    ]:
        result = project.check("models/m.onnx", *flags)
        assert (result.code, result.rules, result.files[0]["skipped"]) == (code, [rule], ["weights"])
        [remark] = result.files[0]["not_checked"]
        assert words in remark


def test_data_that_dvc_tracks_is_to_be_pulled(project):
    project.write("models/m.onnx", external_model())
    assert "dvc" not in project.check("models/m.onnx").findings[0]["help"]
    project.write("models/w.data.dvc", "outs:\n- md5: 0\n  size: 8\n  path: w.data\n")
    assert "`dvc pull`" in project.check("models/m.onnx").findings[0]["help"]


def test_rules_that_need_no_weights_pass_with_a_remark(project):
    project.write("m.onnx", external_model())
    result = project.run("m.onnx", "--select", "unused-input")
    assert result.code == 0
    assert "nothing found in what was checked" in result.out
    assert "note: not checked: the values of weights" in result.out


def test_a_stream_needs_its_folder_or_leave_to_skip_the_weights(project):
    project.write("w.data", NANS)
    model = external_model()
    for flags in [], ["--select", "missing-external-data"]:
        result = project.check("-", *flags, input=model)
        assert (result.code, result.rules) == (2, ["incomplete-analysis"])
        assert "--data-dir" in result.findings[0]["help"]
    found = project.check("-", "--data-dir", ".", input=model)
    assert found.rules == ["non-finite-weight"]
    assert "skipped" not in found.files[0]
    skipped = project.check("-", "--skip-weights", input=model)
    assert (skipped.code, skipped.files[0]["not_checked"]) == (0, ["the values of the weights (`--skip-weights`)"])


def test_a_malformed_tensor_is_not_checked(project):
    model = parse("g (float[N,2] x) => (float[N,2] y) <float[2] w = {1, 2}> { y = Mul(x, w) }")
    model.graph.initializer[0].float_data.append(3)
    project.write("m.onnx", model.SerializeToString())
    [remark] = project.check("m.onnx", "--select", "non-finite-weight").files[0]["not_checked"]
    assert "malformed" in remark


def test_the_remark_names_the_file_among_many(project):
    project.model("a.onnx")
    project.write("b.onnx", wide_model())
    project.write("c.onnx", wide_model())
    assert "note: not checked in `./b.onnx` and 1 more file: the shapes of" in project.run(".").out


def test_no_baseline_is_written_without_the_weights(project):
    project.write("m.onnx", external_model())
    result = project.run("baseline", "m.onnx", "-o", "baseline.json")
    assert result.code == 2
    assert "not checked: the values of weights" in result.err
    assert not (project.folder / "baseline.json").exists()
    assert project.run("baseline", "m.onnx", "-o", "baseline.json", "--skip-weights").code == 0


def test_a_plugins_rule_that_lacks_the_elements_does_not_pass(project):
    project.write("m.onnx", external_model())
    rule = '@model_rule("acme/rule")\ndef rule(model, context):\n    [each.numpy() for each in model.tensors]'
    project.write("rules.py", f"from onnxlint.plugin import model_rule\n{rule}")
    result = project.check("m.onnx", "--plugin", "rules.py", "--select", "acme/rule")
    assert (result.code, [finding["subject"] for finding in result.findings]) == (2, ["weights"])


def test_a_plugins_format_learns_of_it(project):
    project.write("m.onnx", external_model())
    row = project.run("--plugin", SURVEY, "--ignore", "survey/all", "--format", "survey/fields", "m.onnx").out
    assert row.startswith("m.onnx|false|missing-external-data|")
    whole = project.run("--plugin", SURVEY, "--format", "survey/json", "m.onnx").out
    assert json.loads(whole)["files"][0]["skipped"] == ["weights"]


def test_a_model_in_memory_does_not_pass_without_its_weights(python_project, project):
    project.write("w.data", bytes(8))
    path = project.write("m.onnx", external_model())
    report = onnxlint.check(onnx.load(path, load_external_data=False))
    assert report.files[0].skipped == ("weights",)
    assert "no folder" in report.files[0].not_checked[0]
    assert "not checked: weights" in repr(report)
    with pytest.raises(onnxlint.IncompleteError):
        report.raise_for_findings()
    assert onnxlint.check(onnx.load(path)).files[0].skipped == ()
    assert onnxlint.check(path.read_bytes(), data_dir=".").passed
