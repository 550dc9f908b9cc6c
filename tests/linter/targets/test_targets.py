"""`--target` and `onnxlint targets`, and the profile of ONNX Runtime against the release that is installed."""

import json
import tomllib
from pathlib import Path

import onnx
import onnx.parser
import onnxruntime
import pytest
from conformance_data import conformance_folder
from targets.ort import models, probes
from text_models import parse

INSTALLED = f"onnxruntime:{onnxruntime.__version__}"
BY_HAND = tomllib.loads(Path(models.__file__).with_name("limits.toml").read_text())
LIMITS = probes.known_limits()


def save(project, name, graph, ir=8, opset=17):
    return project.write(name, parse(f"g {graph}", opset, ir).SerializeToString())


def matrix(project, *arguments):
    result = project.run("targets", "--format", "json", *arguments)
    assert (result.code in (0, 1), result.err) == (True, "")
    return json.loads(result.out)["models"]


def stage_that_fails(model, run):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    stage = "load"
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        stage = "run"
        if run:
            session.run_with_ort_values(None, {})
    except Exception:
        return stage
    return None


def test_the_list(project):
    text = project.run("targets").out
    listed = {each["name"]: each for each in json.loads(project.run("targets", "--format", "json").out)["targets"]}
    assert {"onnxruntime", "onnxruntime-cuda", "onnxruntime-webgpu"} <= listed.keys()
    assert all(each["source"] and f"\n{name} " in text and name[0] != "_" for name, each in listed.items())
    releases = listed["onnxruntime"]["releases"]
    assert releases == [f"1.{minor}" for minor in range(16, 16 + len(releases))]


@pytest.mark.parametrize("command", ["check", "targets"])
def test_an_unknown_target_or_version_gets_the_known_ones(project, command):
    project.model("m.onnx")
    name = project.run(command, "--target", "tflite", "m.onnx")
    assert (name.code, name.out) == (2, "")
    assert "onnxruntime, onnxruntime-cuda" in name.err
    for version in ("1.2", "1.160", "9", ""):
        result = project.run(command, "--target", f"onnxruntime:{version}", "m.onnx")
        assert result.code == 2
        assert "the known ones are 1.16, 1.17" in result.err


def test_targets_come_from_the_configuration_and_flags_replace_them(project):
    save(project, "m.onnx", "(float[N] x) => (float[N] y) { y = Relu(x) }", ir=10)
    assert project.check("m.onnx").rules == []
    project.write(".onnxlint.toml", 'targets = ["onnxruntime:1.16", "onnxruntime:1.17", "onnxruntime:1.16.3"]')
    findings = project.check("m.onnx").findings
    assert [each["rule"] for each in findings] == ["unsupported-version"] * 2
    assert len({each["fingerprint"] for each in findings}) == 2
    assert project.check("--target", "onnxruntime:1.18", "m.onnx").rules == []
    assert [each["release"] for each in matrix(project, "m.onnx")[0]["targets"]][:2] == ["1.16", "1.17"]


def test_a_fault_of_the_model_is_not_repeated_for_the_target(project):
    save(project, "m.onnx", "(float[N] x) => (float[N] y) { y = Rleu(x) }")
    assert project.check("--target", "onnxruntime", "m.onnx").rules == ["unknown-operator"]
    assert project.check("--target", "onnxruntime", "--select", "target", "m.onnx").rules == ["unsupported-operator"]


@pytest.mark.parametrize(("element", "verdict"), [("int32", "fails"), ("float", "runs")])
def test_only_integers_cannot_be_divided_by_zero(project, element, verdict):
    save(project, "m.onnx", f"({element}[2] x) => ({element}[2] y) <{element}[2] d = {{1, 0}}> {{ y = Div(x, d) }}")
    (model,) = matrix(project, "--target=onnxruntime", "m.onnx")
    assert [each["verdict"] for each in model["targets"]] == [verdict]


def test_the_matrix(project):
    save(
        project,
        "m.onnx",
        "(float[N,2,2] x, uint8[N] u) => (float[N] y, uint8[N] v) { [d] y = Det(x) [a] v = Add(u, u) }",
    )
    flags = [f"--target=onnxruntime{each}" for each in (":1.20", ":1.21", "-cuda")]
    (model,) = matrix(project, *flags, "m.onnx")
    assert model["oldest_onnxruntime"] == "1.21"
    assert [(each["verdict"], each.get("blocker", {}).get("node")) for each in model["targets"]] == [
        ("fails", "a"),
        ("runs", None),
        ("falls-back", "d"),
    ]
    assert project.run("targets", *flags[:2], "m.onnx").out == (
        "m.onnx\n"
        "  onnxruntime:1.20  fails  measured  ONNX Runtime 1.20 does not support `Add` node `a` for `uint8`\n"
        "  onnxruntime:1.21  runs   measured\n"
        "  Oldest ONNX Runtime: 1.21\n"
    )
    assert len(matrix(project, "m.onnx")[0]["targets"]) == project.run("targets").out.count("\n") - 3


def test_the_matrix_exits_with_1_only_for_a_certain_failure_on_a_named_target(project):
    save(project, "m.onnx", "(uint8[N] u) => (uint8[N] v) { v = Add(u, u) }")
    flags = ([], ["--target=onnxruntime:1.20"], ["--target=onnxruntime:1.21"], ["--target=tensorrt"])
    assert [project.run("targets", *each, "m.onnx").code for each in flags] == [0, 1, 0, 0]
    project.write(".onnxlint.toml", 'targets = ["onnxruntime:1.20"]')
    assert project.run("targets", "m.onnx").code == 1


def test_a_verdict_and_a_finding_say_how_they_are_known(project):
    save(project, "m.onnx", "(double[2,2] x) => (double y) { e = Erf(x) y = Det(e) }")
    project.write("own.toml", 'format = 1\nextends = "onnxruntime"')
    for target, basis in (("onnxruntime:1.20", "measured"), ("tensorrt", "documents"), ("own.toml", "documents")):
        assert matrix(project, "--target", target, "m.onnx")[0]["targets"][0]["basis"] == basis
        note = project.check("--select=target", "--target", target, "m.onnx").findings[0]["notes"][-1]
        text = project.run("targets", "--target", target, "m.onnx").out
        assert "measured" in note
        assert ("not measured" in note, "not measured" in text) == (basis == "documents",) * 2


def test_each_release_of_a_provider_falls_back_on_its_own_release(project):
    project.write("gpu.toml", 'format = 1\nreleases = ["1.20", "1.21"]\nfallback = "onnxruntime:{release}"')
    save(project, "m.onnx", "(uint8[N] u) => (uint8[N] v) { v = Add(u, u) }")
    (model,) = matrix(project, "--target=gpu.toml:1.20", "--target=gpu.toml:1.21", "m.onnx")
    assert [each["verdict"] for each in model["targets"]] == ["fails", "falls-back"]


def test_the_matrix_never_passes_what_is_broken_or_unread(project):
    save(project, "broken.onnx", "(float[2] x, float[3] z) => (float[2] y) { y = Add(x, z) }")
    project.write("page.onnx", "<!doctype html><html></html>")
    result = project.run("targets", "--format=json", "--target=onnxruntime", ".")
    (model,) = json.loads(result.out)["models"]
    assert "oldest_onnxruntime" not in model
    assert (model["targets"][0]["verdict"], model["targets"][0]["blocker"]["rule"]) == ("fails", "shape-mismatch")
    assert (result.code, "page.onnx" in result.err) == (1, True)
    assert project.run("targets", "gone.onnx").code == 2


def test_text_from_the_model_stays_text_in_the_matrix(project):
    model = onnx.load(save(project, "m.onnx", "(double[2] x) => (double[2] y) { y = Erf(x) }"))
    model.graph.node[0].name = "a\x1b[2J\nb"
    project.write("m.onnx", model.SerializeToString())
    assert "`a\\x1b[2J\\nb`" in project.run("targets", "m.onnx").out
    assert matrix(project, "--target=onnxruntime", "m.onnx")[0]["targets"][0]["blocker"]["node"] == "a\\x1b[2J\\nb"


def test_each_known_limit_is_reported_exactly_if_its_witness_fails(project):
    expected = {}
    for index, limit in enumerate(LIMITS):
        for operator in limit["op"]:
            model = probes.witness(limit["witness"], operator, 1 if "." in operator else max(limit.get("from", 0), 17))
            project.write(name := f"{index}-{operator}.onnx", model.SerializeToString())
            expected[name] = stage_that_fails(models.with_defaults(model).SerializeToString(), run=True) is not None
    result = project.check("--select", "target", "--target", INSTALLED, *expected)
    assert {
        file["path"]: any(each["severity"] != "note" for each in file["findings"]) for file in result.files
    } == expected
    assert sum(expected.values()) > len(expected) * 0.75  # The others are limits of older releases.


@pytest.mark.unsanitized
def test_verdicts_on_the_conformance_models_agree_with_loading_them(project):
    false_errors, missed, total = [], [], 0
    for model in matrix(project, "--target", INSTALLED, str(conformance_folder() / "node")):
        path, (verdict,) = Path(model["path"]), model["targets"]
        if "expanded" in path.parent.name:
            continue  # They take long to load, and add little.
        total += 1
        if verdict["verdict"] != "fails":
            missed += [path.parent.name] * (stage_that_fails(str(path), run=False) is not None)
        elif verdict["certain"]:
            fed = models.with_defaults(onnx.load(path), path.parent / "test_data_set_0")
            false_errors += [path.parent.name] * (stage_that_fails(fed.SerializeToString(), run=True) is None)
    assert false_errors == []
    assert total > 1000
    assert len(missed) <= total / 100, missed


def test_a_function_that_needs_no_kernel_in_one_form_is_no_error_in_it(project):
    cases = [
        (shortcut["witness"].replace("TYPE", name), opset, opset >= shortcut["from"])
        for shortcut in BY_HAND["shortcut"]
        for name in shortcut["types"]
        for opset in (shortcut["from"] - 1, shortcut["from"], 21)
    ]
    for graph, opset, loads in [*cases, ("(int16[2] x, int16 b) => (int16[2] y) { y = Clip(x, b) }", 17, False)]:
        path = save(project, "m.onnx", graph, opset=opset)
        assert (stage_that_fails(str(path), run=False) is None) == loads
        assert project.check("--target", INSTALLED, "m.onnx").code == (0 if loads else 1)


def test_a_target_that_no_selected_rule_checks_is_named_as_unchecked(project):
    project.model("m.onnx")
    assert "skipped" not in project.check("m.onnx", "--select", "security").files[0]
    assert "skipped" not in project.check("m.onnx", "--target", "onnxruntime").files[0]
    assert "not checked: the targets" in project.run("m.onnx", "--target", "onnxruntime", "--ignore", "target").out
    project.write(".onnxlint.toml", 'targets = ["onnxruntime"]\nignore = ["target"]')
    assert project.check("m.onnx").files[0]["skipped"] == ["targets"]
    assert project.check("m.onnx", "--select", "ambiguous-pooling").files[0]["skipped"] == ["targets"]
